// Seeded random bytes. Any part can be made again by itself, so no copy of an input is kept.
#pragma once

#include <cstdint>
#include <kerngauge/buffer.hpp>

namespace kerngauge::measure {

/// Under one seed, each use has a sequence of its own.
enum class Use : std::uint8_t { input, key, counter, guard, modulus, coefficients };

/// Fills `out` with the sequence's bytes from `offset` on.
void random_fill(std::uint64_t seed, Use use, std::uint64_t offset, ByteSpan out);

/// The same on all threads, for many bytes.
void random_fill_on_threads(std::uint64_t seed, Use use, std::uint64_t offset, ByteSpan out);

Bytes random_bytes(std::uint64_t seed, Use use, std::size_t size);

}  // namespace kerngauge::measure
