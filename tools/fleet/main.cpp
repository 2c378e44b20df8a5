// Writes results for a made-up fleet, to time `report` and `compare` on. Each device has the rows
// of the first one in a real file, over again as need be, each a little faster or slower.
#include <cstdio>
#include <random>
#include <stdexcept>

#include "results/grouping.hpp"
#include "results/json.hpp"
#include "results/reading.hpp"

namespace {

using namespace kerngauge::results;

void slow_down(Row& row, double factor) {
  if (!is_measured(row)) return;
  row.rate->value /= factor;
  row.time->median *= factor;
  for (auto* end : {&row.time->low, &row.time->high}) {
    if (*end) **end *= factor;
  }
  for (double& sample : row.time->samples) sample *= factor;
}

Document fleet_like(const Document& real, unsigned long devices, unsigned long rows,
                    unsigned long seed) {
  const Rows own = rows_by_device(real).at(0);
  std::mt19937_64 random(seed);
  std::uniform_real_distribution factor(1.0, 1.02);
  Document fleet{
      .version = real.version, .command = {"made up"}, .seed = real.seed, .complete = true};
  for (unsigned long i = 0; i < devices; ++i) {
    Device& device = fleet.devices.emplace_back(real.devices[0]);
    device.host = "node" + std::to_string(i / 8);
    device.id = "cuda:" + std::to_string(i % 8);
    for (unsigned long r = 0; r < rows; ++r) {
      Row& row = fleet.results.emplace_back(*own.at(r % std::max<std::size_t>(own.size(), 1)));
      row.host = device.host;
      row.device = device.id;
      if (r >= own.size()) row.params.emplace_back("again", r / own.size());
      slow_down(row, factor(random));
    }
  }
  return fleet;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 5)
      throw std::invalid_argument("usage: fleet_results REAL.json DEVICES ROWS_EACH SEED");
    const Document fleet = fleet_like(read_results(argv[1]), std::stoul(argv[2]),
                                      std::stoul(argv[3]), std::stoul(argv[4]));
    return std::fputs(to_json(fleet).c_str(), stdout) < 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fleet_results: %s\n", error.what());
    return 2;
  }
}
