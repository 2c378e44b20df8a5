#include "measure/judge/inspector.hpp"

#include <numeric>

#include "device/backend.hpp"
#include "measure/formats.cl.hpp"
#include "measure/judge/tally.cl.hpp"
#include "measure/judge/upkeep.cl.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

using device::by_value;
using dialect::KgTask;

/// In elements: what the host holds of an array at once, and what one thread takes of that.
constexpr std::uint64_t host_piece = 1 << 21;
constexpr std::uint64_t thread_piece = 1 << 16;

unsigned most_blocks(const DeviceInfo& device) { return 8 * std::max(device.compute_units, 1U); }

/// A processor runs a block's threads in turn, so there a single one reads in order.
unsigned block_on(const DeviceInfo& device) {
  return device.is_gpu ? std::bit_floor(std::min(128U, device.max_block_threads)) : 1;
}

unsigned grid_for(std::uint64_t items, const DeviceInfo& device) {
  return static_cast<unsigned>(std::min<std::uint64_t>(divide_up(items, 512), most_blocks(device)));
}

bool can_tally(const DeviceInfo& device) { return device::runs_kernels(device) && device.has_f64; }

device::Program tally_program(const DeviceInfo& device) {
  return {.entry = "tally",
          .files = {embedded::measure_formats, embedded::measure_judge_tally},
          .block = block_on(device),
          .pool_bytes = block_on(device) * unsigned{sizeof(Tally)}};
}

device::Program upkeep_program(const char* entry, unsigned block, std::uint64_t pool_bytes) {
  return {.entry = entry,
          .files = {embedded::measure_judge_upkeep},
          .block = block,
          .pool_bytes = static_cast<unsigned>(pool_bytes)};
}

device::Program differ_program(const DeviceInfo& device) {
  return upkeep_program("differ", block_on(device), 4);
}

/// Some drivers keep a few bytes for themselves, and a processor claims megabytes.
device::Program scrub_program(const DeviceInfo& device) {
  return upkeep_program("scrub", block_on(device), std::min(device.local_bytes - 64, 256 * KiB));
}

KgTask task_for(const Answer& answer, const Bounds& bounds) {
  return {.of_output = answer.output_type,
          .of_answer = answer.values.type(),
          .bounds = bounds,
          .typical = answer.rms(),
          .scale = answer.scale,
          .mask = answer.mask};
}

/// The smallest size that programs use to mask a value.
constexpr double least_mask = 9000;

/// Whether the values that `rest` leaves out are many, and far beyond the others.
bool are_a_mask(const Tally& whole, const Tally& rest) {
  return rest.largest > 0 && rest.largest < whole.largest / 256 &&
         whole.numbers - rest.numbers > std::max<std::uint64_t>(whole.numbers / 100, 1);
}

/// Calls `visit(origin, part of a, part of b)` for each piece, until it gives false.
void each_piece(const Store& a, const Store& b, const Stream& stream, const auto& visit) {
  for (std::uint64_t origin = 0; origin < a.size(); origin += host_piece) {
    const std::uint64_t count = std::min(host_piece, a.size() - origin);
    if (!visit(origin, a.read(origin, count, stream), b.read(origin, count, stream))) return;
  }
}

Tally merged(std::span<const Tally> parts, const Tally& start = {}) {
  return std::accumulate(parts.begin(), parts.end(), start, dialect::kg_merged);
}

/// One tally for each `thread_piece` elements.
std::vector<Tally> tallies_of(const Values& output, const Values& answer, std::uint64_t origin,
                              const KgTask& task) {
  std::vector<Tally> parts(divide_up(answer.size(), thread_piece));
  system::in_parallel(answer.size(), thread_piece, [&](std::uint64_t first, std::uint64_t count) {
    Tally own{};
    for (std::uint64_t i = first; i < first + count; ++i)
      kg_take(&own, &task, output.bytes.data(), answer.bytes.data(), origin, i);
    parts[first / thread_piece] = own;
  });
  return parts;
}

std::uint64_t differing_bytes(const Store& a, const Store& b, const Stream& stream) {
  std::uint64_t count = 0;
  each_piece(a, b, stream, [&](std::uint64_t /*origin*/, const Values& x, const Values& y) {
    if (x.bytes != y.bytes)
      count = std::transform_reduce(x.bytes.begin(), x.bytes.end(), y.bytes.begin(), count,
                                    std::plus<std::uint64_t>(), std::not_equal_to());
    return true;
  });
  return count;
}

}  // namespace

Inspector::Inspector(Stream stream)
    : stream_(std::move(stream)),
      of_blocks_(stream_.device(), most_blocks(stream_.device().info()) * sizeof(Tally)),
      flag_(stream_.device(), sizeof(std::uint32_t)) {}

std::vector<device::Program> Inspector::programs(const DeviceInfo& device) {
  std::vector all{differ_program(device), scrub_program(device)};
  if (can_tally(device)) all.push_back(tally_program(device));
  return all;
}

Tally Inspector::run(const Store& output, const Store& answer, const KgTask& task) const {
  const DeviceInfo& info = stream_.device().info();
  if (!can_tally(info) || output.on_device() == nullptr || answer.on_device() == nullptr) {
    Tally total{};
    each_piece(output, answer, stream_, [&](auto origin, const Values& got, const Values& due) {
      total = merged(tallies_of(got, due, origin, task), total);
      return true;
    });
    return total;
  }
  const device::Region got = output.on_device()->region();
  const device::Region due = answer.on_device()->region();
  const unsigned grid = grid_for(answer.size(), info);
  stream_.device().backend().enqueue(
      stream_.queue(), {tally_program(info), grid},
      {got.memory, by_value(got.offset), due.memory, by_value(due.offset), by_value(answer.size()),
       by_value(task), of_blocks_.region().memory});
  std::vector<Tally> parts(grid);
  stream_.download(of_blocks_.slice(0, grid * sizeof(Tally)), system::writable_bytes_of(parts));
  stream_.finish();
  return merged(parts);
}

Answer Inspector::survey(Store values, const Element& output_type, std::uint8_t junk) const {
  Answer answer{std::move(values), output_type};
  const auto look = [&] {
    KgTask task = task_for(answer, {});
    task.surveys = 1;
    std::memset(&task.junk, junk, answer.values.type().bytes);
    answer.survey = run(answer.values, answer.values, task);
  };
  look();
  if (const Tally whole = answer.survey; output_type.is_float() && whole.largest >= least_mask) {
    answer.mask = whole.largest / 2;
    look();
    if (!are_a_mask(whole, answer.survey))
      std::tie(answer.survey, answer.mask) = std::pair(whole, 0);
  }
  const double largest = answer.survey.largest;
  if (largest > 0x1p300 || (largest > 0 && largest < 0x1p-300)) {
    answer.scale = std::ldexp(1.0, std::clamp(-std::ilogb(largest), -1000, 1000));
    look();
  }
  return answer;
}

Tally Inspector::tally(const std::optional<Store>& output, const Answer& answer,
                       const Bounds& bounds) const {
  KgTask task = task_for(answer, bounds);
  task.sees_zeros = output ? 0 : 1;
  return run(output.value_or(answer.values), answer.values, task);
}

std::vector<std::uint64_t> Inspector::first_wrong(const Store& output, const Answer& answer,
                                                  const Bounds& bounds, std::size_t most) const {
  const KgTask task = task_for(answer, bounds);
  std::vector<std::uint64_t> places;
  each_piece(output, answer.values, stream_,
             [&](auto origin, const Values& got, const Values& due) {
               const std::vector<Tally> parts = tallies_of(got, due, origin, task);
               for (std::uint64_t i = 0; i < due.size() && places.size() < most; ++i) {
                 if (parts[i / thread_piece].wrong == 0) continue;
                 Tally one{};
                 kg_take(&one, &task, got.bytes.data(), due.bytes.data(), origin, i);
                 if (one.wrong != 0) places.push_back(origin + i);
               }
               return places.size() < most;
             });
  return places;
}

void Inspector::flag_difference(const Buffer& a, const Buffer& b) const {
  const DeviceInfo& info = stream_.device().info();
  const device::Region first = a.region();
  const device::Region second = b.region();
  stream_.device().backend().enqueue(
      stream_.queue(), {differ_program(info), grid_for(divide_up(first.size, 16), info)},
      {first.memory, by_value(first.offset), second.memory, by_value(second.offset),
       by_value(first.size), flag_.region().memory});
}

std::vector<std::uint64_t> Inspector::differences(
    std::span<const std::pair<Store, Store>> pairs) const {
  const auto is_for_device = [&](const std::pair<Store, Store>& pair) {
    return device::runs_kernels(stream_.device().info()) && pair.first.on_device() != nullptr &&
           pair.second.on_device() != nullptr;
  };
  stream_.fill(flag_, 0);
  for (const auto& pair : pairs) {
    if (is_for_device(pair)) flag_difference(*pair.first.on_device(), *pair.second.on_device());
  }
  const bool is_flagged = Store(u32, flag_).read(0, 1, stream_)[0] != 0;
  std::vector<std::uint64_t> counts(pairs.size());
  std::ranges::transform(pairs, counts.begin(), [&](const auto& pair) -> std::uint64_t {
    if (is_for_device(pair) && !is_flagged) return 0;
    return differing_bytes(pair.first, pair.second, stream_);
  });
  return counts;
}

void Inspector::touch(const Buffer& buffer) const {
  if (device::runs_kernels(stream_.device().info())) flag_difference(buffer, buffer);
}

void Inspector::scrub(std::uint8_t junk) const {
  const DeviceInfo& info = stream_.device().info();
  if (!device::runs_kernels(info)) return;
  stream_.device().backend().enqueue(stream_.queue(), {scrub_program(info), most_blocks(info)},
                                     {by_value(0x01010101U * junk)});
}

}  // namespace kerngauge::measure
