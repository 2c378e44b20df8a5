// The function toeplitz: the checks on its sizes, before an Extractor runs.
#include <fmt/format.h>

#include <kerngauge/toeplitz.hpp>

#include "device/operands.hpp"
#include "ops/code/extractor.hpp"

namespace kerngauge {
namespace {

/// Returns how many bytes of the seed are used.
std::size_t checked_seed_bytes(std::size_t data_bytes, std::size_t seed_bytes, std::uint64_t bits) {
  const std::uint64_t data_bits = 8 * data_bytes;
  if (std::max(data_bits, bits) > most_toeplitz_bits) {
    throw Unsupported(fmt::format(
        "toeplitz takes up to 2^31 bits and gives up to 2^31, and this is {} bits to {}", data_bits,
        bits));
  }
  const std::uint64_t needed = std::max<std::uint64_t>(data_bits + bits, 1) - 1;
  if (seed_bytes >= divide_up(needed, 8)) return divide_up(needed, 8);
  throw InvalidArgument(fmt::format(
      "the seed is too short: {} bits from {} need a seed of {} bits, or {} bytes, and it has {}",
      bits, data_bits, needed, divide_up(needed, 8), seed_bytes));
}

Buffer on_whole_words(const Buffer& bytes, const Stream& stream) {
  if (bytes.region().offset % 8 == 0) return bytes;
  Buffer copy = device::buffer_in_order(bytes.device(), bytes.size());
  stream.copy(bytes, copy);
  return copy;
}

}  // namespace

Bytes toeplitz(ConstByteSpan data, ConstByteSpan seed, std::uint64_t bits, const Device& device) {
  seed = seed.first(checked_seed_bytes(data.size(), seed.size(), bits));
  const Buffer out = device::buffer_in_order(device, divide_up(bits, 8));
  toeplitz(device::buffer_in_order(device, data), device::buffer_in_order(device, seed), bits, out);
  return out.download();
}

void toeplitz(const Buffer& data, const Buffer& seed, std::uint64_t bits, const Buffer& out) {
  const Device& device = data.device();
  device::require_on(device, seed.device(), "seed");
  device::require_on(device, out.device(), "output");
  const Buffer used = seed.slice(0, checked_seed_bytes(data.size(), seed.size(), bits));
  if (out.size() != divide_up(bits, 8)) {
    throw InvalidArgument(fmt::format("{} bits take {} bytes, and the output has {}", bits,
                                      divide_up(bits, 8), out.size()));
  }
  if (device::overlap(device::extent(out), device::extent(data)) ||
      device::overlap(device::extent(out), device::extent(used)))
    throw InvalidArgument("the output of toeplitz overlaps its data or its seed");
  const Stream stream = Stream::default_of(device);
  if (bits == 0 || data.size() == 0) return stream.fill(out, 0);
  using ops::code::Extractor;
  const Extractor extractor(device, 8 * data.size(), bits, Extractor::prefers_clmad(device));
  extractor.run(on_whole_words(data, stream), on_whole_words(used, stream), out,
                device::buffer_in_order(device, extractor.room_bytes()), stream);
}

}  // namespace kerngauge
