// NIST's points on the ten binary curves, with the curves' constants from the vectors' own notes.
#include <fstream>
#include <map>

#include "gf2n/agreement.hpp"
#include "support/process.hpp"
#include "support/vectors.hpp"

namespace kerngauge::test {
namespace {

/// The coordinates x and y of each curve's points.
auto points_by_curve() {
  std::map<std::string, std::map<char, std::vector<std::string>>> points;
  std::ifstream file(vectors_folder() / "ecdsa/KeyPair.rsp");
  std::string curve;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('[') && line[2] == '-') curve = line.substr(1, 5);
    if (line.starts_with('Q')) points[curve][line[1]].push_back(line.substr(line.find('=') + 1));
  }
  return points;
}

/// A row of the notes ends in "| a | `b` |".
std::pair<Polynomial, Polynomial> constants_of(const std::string& curve) {
  const std::string notes = read_file(vectors_folder() / "SOURCES.md");
  const std::size_t b = notes.find('`', notes.find("| " + curve + " |")) + 1;
  return {Polynomial::from_hex(notes.substr(b - 5, 1)),
          Polynomial::from_hex(notes.substr(b, notes.find('`', b) - b))};
}

class Curves : public WithVectors {};
INSTANTIATE_TEST_SUITE_P(, Curves, testing::ValuesIn(all_devices()), device_label);

TEST_P(Curves, HoldAllOfNistsPointsAndNoneThatIsOneBitOff) {
  std::ptrdiff_t on_their_curve = 0;
  for (auto& [curve, points] : points_by_curve()) {
    if (curve[0] == 'P') continue;
    const GF2n field(std::stoul(curve.substr(2)), device());
    const GF2nArray a = field(constants_of(curve).first);
    const GF2nArray b = field(constants_of(curve).second);
    const GF2nArray x = field.from_hex(points['x']);
    const auto solutions = [&](const GF2nArray& y) {
      return std::ranges::count((y * y + x * y - (x * x * x + a * x * x + b)).to_list(),
                                Polynomial());
    };
    const GF2nArray y = field.from_hex(points['y']);
    on_their_curve += solutions(y);
    EXPECT_EQ(solutions(y + field(1 << 20)), 0) << curve;
  }
  EXPECT_EQ(on_their_curve, 100);
}

}  // namespace
}  // namespace kerngauge::test
