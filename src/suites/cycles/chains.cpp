#include "suites/cycles/chains.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "measure/numbers.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::cycles {
namespace {

using Chance = std::mt19937_64;

/// Each pair of steps moves the value a little, so it never settles and never overflows. A sum or a
/// product of two floats that is rounded from a double is the float's own.
Chain arithmetic_chain(Instruction instruction, const ChainShape& shape, Chance& chance) {
  const auto one_to_two = [&] { return 1 + std::ldexp(static_cast<float>(chance() >> 41), -23); };
  const std::size_t threads = shape.threads;
  Chain chain{std::vector<std::uint32_t>(3 * threads), std::vector<std::uint32_t>(threads)};
  for (std::size_t t = 0; t < threads; ++t) {
    float a = one_to_two();
    float b = one_to_two();
    if (instruction == Instruction::fadd) b = b / 4 - a;
    if (instruction == Instruction::fmul) b = (1 + std::ldexp(b, -20)) / a;
    if (instruction == Instruction::ffma) a = 1 + std::ldexp(a, -21);
    for (std::size_t i = 0; const float constant : {one_to_two(), a, b})
      chain.in[i++ * threads + t] = std::bit_cast<std::uint32_t>(constant);
  }
  system::in_parallel(threads, 1, [&](std::uint64_t t, std::uint64_t /*one*/) {
    const auto constant = [&](std::size_t i) {
      return std::bit_cast<float>(chain.in[i * threads + t]);
    };
    const std::array<float, 2> by{constant(1), constant(2)};
    float x = constant(0);
    for (std::uint32_t step = 0; step < shape.steps; ++step) {
      const double other = by[step % 2];
      x = instruction == Instruction::ffma
              ? std::fma(x, by[0], by[1])
              : static_cast<float>(instruction == Instruction::fadd ? x + other : x * other);
    }
    chain.out[t] = std::bit_cast<std::uint32_t>(x);
  });
  return chain;
}

/// The lanes form cycles of these lengths, so the values repeat only after 3,465 steps.
constexpr std::array<std::uint32_t, 4> lane_cycles{5, 7, 9, 11};

Chain shuffle_chain(const ChainShape& shape, Chance& chance) {
  Chain chain{std::vector<std::uint32_t>(64), std::vector<std::uint32_t>(32)};
  std::generate_n(chain.in.begin(), 32, [&] { return static_cast<std::uint32_t>(chance()); });
  for (std::uint32_t first = 0; const std::uint32_t length : lane_cycles) {
    for (std::uint32_t i = 0; i < length; ++i) {
      chain.in[32 + first + i] = first + (i + 1) % length;
      chain.out[first + i] = chain.in[first + (i + shape.steps) % length];
    }
    first += length;
  }
  return chain;
}

Chain barrier_chain(const ChainShape& shape, Chance& chance) {
  Chain chain{std::vector<std::uint32_t>(shape.threads)};
  std::ranges::generate(chain.in, [&] { return static_cast<std::uint32_t>(chance()); });
  chain.out = chain.in;
  for (std::uint32_t turn = 0; turn < shape.steps / shape.unroll; ++turn) {
    std::ranges::rotate(chain.out, chain.out.begin() + 33 % shape.threads);
    for (std::uint32_t& value : chain.out) value = 3 * value + 1;
  }
  return chain;
}

Chain load_chain(const ChainShape& shape, Chance& chance) {
  Chain chain{std::vector<std::uint32_t>(std::size_t{places_a_lane} * shape.threads),
              std::vector<std::uint32_t>(shape.threads)};
  for (std::uint32_t lane = 0; lane < shape.threads; ++lane) {
    std::array<std::uint32_t, places_a_lane> order{};
    for (std::uint32_t i = 0; i < places_a_lane; ++i) order[i] = shape.threads * i + lane;
    std::shuffle(order.begin() + 1, order.end(), chance);
    for (std::uint32_t i = 0; i < places_a_lane; ++i)
      chain.in[order[i]] = order[(i + 1) % places_a_lane];
    chain.out[lane] = order[shape.steps % places_a_lane];
  }
  return chain;
}

/// The factors are 1 or -1, and a row of A has only one of them, so no sum is rounded.
Chain tile_chain(const ChainShape& shape, Chance& chance) {
  std::array<std::array<int, 16>, 16> a{};
  std::array<std::array<int, 16>, 8> b{};
  const auto sign = [&] { return chance() % 2 == 0 ? 1 : -1; };
  for (auto& row : a) row[chance() % 16] = sign();
  for (auto& column : b) std::ranges::generate(column, sign);
  const auto two_from = [](const std::array<int, 16>& line, std::size_t k) {
    return static_cast<std::uint32_t>(measure::f16.bits_of(line[k]) |
                                      measure::f16.bits_of(line[k + 1]) << 16);
  };
  // PTX's layout of the fragments of m16n8k16.
  Chain chain{std::vector<std::uint32_t>(6ULL * 32), std::vector<std::uint32_t>(4ULL * 32)};
  for (std::size_t lane = 0; lane < 32; ++lane) {
    const std::size_t group = lane / 4;
    const std::size_t first = lane % 4 * 2;
    for (std::size_t i = 0; i < 4; ++i) {
      chain.in[32 * i + lane] = two_from(a[group + i % 2 * 8], first + i / 2 * 8);
      const auto& row = a[group + i / 2 * 8];
      const int sum = std::inner_product(row.begin(), row.end(), b[first + i % 2].begin(), 0);
      chain.out[32 * i + lane] =
          std::bit_cast<std::uint32_t>(static_cast<float>(sum) * static_cast<float>(shape.steps));
    }
    for (std::size_t i = 0; i < 2; ++i)
      chain.in[32 * (4 + i) + lane] = two_from(b[group], first + 8 * i);
  }
  return chain;
}

}  // namespace

bool ends_at_its_start(Instruction instruction, std::uint32_t steps) {
  const auto comes_round = [=](std::uint32_t length) { return steps % length == 0; };
  if (instruction == Instruction::shuffle) return std::ranges::all_of(lane_cycles, comes_round);
  return instruction == Instruction::lds && comes_round(places_a_lane);
}

Chain chain_of(Instruction instruction, const ChainShape& shape, std::uint64_t seed) {
  Chance chance(seed);
  switch (instruction) {
    case Instruction::shuffle:
      return shuffle_chain(shape, chance);
    case Instruction::barrier:
      return barrier_chain(shape, chance);
    case Instruction::lds:
      return load_chain(shape, chance);
    case Instruction::mma:
      return tile_chain(shape, chance);
    default:
      return arithmetic_chain(instruction, shape, chance);
  }
}

}  // namespace kerngauge::suites::cycles
