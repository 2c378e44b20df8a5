#include "measure/comparison.hpp"

#include <mutex>

#include "measure/random_data.hpp"
#include "system/memory.hpp"
#include "system/text.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

/// Small enough to stay in a core's cache from being made to being compared.
constexpr std::uint64_t piece_bytes = 64 * KiB;

std::string shown(ConstByteSpan bytes) {
  constexpr std::size_t most = 64;
  return bytes.size() <= most ? system::hex(bytes) : system::hex(bytes.first(most)) + "...";
}

void make_piece(const Reference& reference, std::uint64_t seed, unsigned operand,
                std::uint64_t first, ByteSpan items) {
  if (reference.fill) return reference.fill(operand, first, items);
  random_fill_on_threads(seed, Use::input,
                         operand * reference.pitch() + first * reference.input.item_bytes, items);
}

/// The differences among `count` items from `first` on.
results::Check compare_piece(const Reference& reference, std::uint64_t seed, std::uint64_t first,
                             std::uint64_t count, ConstByteSpan got) {
  const std::uint64_t size = reference.input.bytes(first, count);
  // A long item's pages are first touched by the threads that fill it.
  const auto room = system::host_bytes(reference.operands * size);
  const ByteSpan input(room.get(), reference.operands * size);
  Bytes expected(got.size());
  const auto operand = [&](unsigned index) { return input.subspan(index * size, size); };
  for (unsigned k = 0; k < reference.operands; ++k)
    make_piece(reference, seed, k, first, operand(k));
  reference.compute(first, input, expected);
  results::Check found{.checked = count};
  if (std::equal(expected.begin(), expected.end(), got.data())) return found;
  for (std::uint64_t i = first; i < first + count; ++i) {
    const auto right = reference.output.in(ConstByteSpan(expected), first, i, 1);
    const auto actual = reference.output.in(got, first, i, 1);
    if (std::ranges::equal(right, actual) || ++found.wrong > results::Check::most_mismatches)
      continue;
    std::vector<std::string> inputs(reference.operands);
    for (unsigned k = 0; k < reference.operands; ++k)
      inputs[k] = shown(reference.input.in(operand(k), first, i, 1));
    found.mismatches.push_back({static_cast<std::int64_t>(i),
                                fmt::to_string(fmt::join(inputs, " ")), shown(right),
                                shown(actual)});
  }
  return found;
}

void merge(results::Check& total, const results::Check& part) {
  total.checked += part.checked;
  total.wrong += part.wrong;
  auto& all = total.mismatches;
  all.insert(all.end(), part.mismatches.begin(), part.mismatches.end());
  std::ranges::sort(all, {}, &results::Mismatch::index);
  all.resize(std::min(all.size(), results::Check::most_mismatches));
}

}  // namespace

void make_inputs(const Reference& reference, std::uint64_t seed, unsigned operand,
                 std::uint64_t first, ByteSpan items) {
  if (items.empty()) return;
  system::in_parallel(divide_up(items.size(), reference.input.item_bytes),
                      reference.items_in(piece_bytes), [&](auto at, auto n) {
                        make_piece(reference, seed, operand, first + at,
                                   reference.input.in(items, first, first + at, n));
                      });
}

results::Check begin_check(const Reference& reference) {
  return {.reference = reference.name,
          .total = reference.output.count(),
          .scope = reference.scope,
          .distinct = reference.distinct};
}

void compare(const Reference& reference, std::uint64_t seed, std::uint64_t first, ConstByteSpan got,
             results::Check& check) {
  const Items& output = reference.output;
  std::mutex mutex;
  system::in_parallel(divide_up(got.size(), output.item_bytes), reference.items_in(piece_bytes),
                      [&](auto at, auto n) {
                        const results::Check part = compare_piece(
                            reference, seed, first + at, n, output.in(got, first, first + at, n));
                        const std::scoped_lock lock(mutex);
                        merge(check, part);
                      });
}

Reference copy_reference(std::uint64_t bytes) {
  return {.name = "the source",
          .input = {1, bytes},
          .output = {1, bytes},
          .compute = [](std::uint64_t /*first*/, ConstByteSpan in,
                        ByteSpan out) { std::ranges::copy(in, out.begin()); },
          .is_baseline = false};
}

}  // namespace kerngauge::measure
