#include "measure/pool.hpp"

#include <cstring>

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

}  // namespace kerngauge::measure
