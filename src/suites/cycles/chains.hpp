// The constants of each chain in cycles.cl, and where the chain must end.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace kerngauge::suites::cycles {

enum class Instruction : std::uint8_t { fadd, fmul, ffma, shuffle, barrier, lds, mma };

/// How many places each lane of `lds` goes round. It is a prime, which no usual count of steps is a
/// multiple of.
inline constexpr std::uint32_t places_a_lane = 61;

struct ChainShape {
  std::uint32_t threads, steps, unroll;
};

struct Chain {
  std::vector<std::uint32_t> in, out;
};

/// Whether the chain's values come round in so many steps. Its check could then not fail.
bool ends_at_its_start(Instruction instruction, std::uint32_t steps);

Chain chain_of(Instruction instruction, const ChainShape& shape, std::uint64_t seed);

}  // namespace kerngauge::suites::cycles
