#include "measure/pool.hpp"

#include <cstring>

#include "measure/baseline.hpp"
#include "measure/random_data.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

void repeat(ConstByteSpan pool, std::uint64_t offset, ByteSpan out) {
  for (offset %= pool.size(); !out.empty(); offset = 0) {
    const std::size_t size = std::min(out.size(), pool.size() - offset);
    std::memcpy(out.data(), &pool[offset], size);
    out = out.subspan(size);
  }
}

}  // namespace

std::uint64_t pool_size(std::uint64_t count, std::uint64_t affordable) {
  std::uint64_t size = std::max<std::uint64_t>(affordable, 3);
  if (count <= size) return count;
  while (!is_prime(size)) --size;
  return size;
}

Reference repeating(std::string name, const std::shared_ptr<const Pool>& pool,
                    std::uint64_t count) {
  return {.name = std::move(name),
          .input = {pool->input_bytes, pool->input_bytes * count},
          .output = {pool->output_bytes, pool->output_bytes * count},
          .compute = [=](std::uint64_t first, ConstByteSpan /*in*/,
                         ByteSpan out) { repeat(pool->results, first * pool->output_bytes, out); },
          .operands = static_cast<unsigned>(pool->operands.size()),
          .fill =
              [=](unsigned operand, std::uint64_t first, ByteSpan items) {
                repeat(pool->operands[operand], first * pool->input_bytes, items);
              },
          .distinct = pool->size() < count ? std::optional(pool->size()) : std::nullopt,
          .is_baseline = false};
}

Reference pooled_if_many(Reference reference, std::uint64_t seed) {
  constexpr std::uint64_t most_distinct = 1U << 20;
  const Items input = reference.input;
  const Items output = reference.output;
  if (output.count() < 8 * most_distinct || input.item_bytes > 64) return reference;
  const std::uint64_t size = pool_size(output.count(), most_distinct);
  const auto pool = std::make_shared<Pool>(
      Pool{input.item_bytes, output.item_bytes, {}, Bytes(output.bytes(0, size))});
  const ByteSpan items = pool->operands.emplace_back(input.bytes(0, size));
  random_fill_on_threads(seed, Use::input, 0, items);
  system::in_parallel(size, 4096, [&](std::uint64_t first, std::uint64_t count) {
    reference.compute(first, input.in(items, 0, first, count), pool->results_of(first, count));
  });
  Reference pooled = repeating(reference.name, pool, output.count());
  pooled.baseline = std::bind_front(time_reference, std::move(reference), seed);
  return pooled;
}

}  // namespace kerngauge::measure
