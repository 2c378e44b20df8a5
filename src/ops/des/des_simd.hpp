// DES, bitsliced across the processor's vectors.
#pragma once

#include <cstdint>
#include <kerngauge/buffer.hpp>

namespace kerngauge::des {

/// `masks` has a word of zeros or ones for each of the 48 bits of each round's key.
void encipher_bitsliced(std::span<const std::uint64_t> masks, ConstByteSpan in, ByteSpan out);

}  // namespace kerngauge::des
