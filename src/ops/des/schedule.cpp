#include "ops/des/schedule.hpp"

#include <algorithm>

namespace kerngauge::des {
namespace {

constexpr std::array<std::uint8_t, 56> permuted_choice_1{
    57, 49, 41, 33, 25, 17, 9,  1,  58, 50, 42, 34, 26, 18, 10, 2,  59, 51, 43,
    35, 27, 19, 11, 3,  60, 52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7,  62, 54,
    46, 38, 30, 22, 14, 6,  61, 53, 45, 37, 29, 21, 13, 5,  28, 20, 12, 4};

constexpr std::array<std::uint8_t, 48> permuted_choice_2{
    14, 17, 11, 24, 1,  5,  3,  28, 15, 6,  21, 10, 23, 19, 12, 4,  26, 8,  16, 7,  27, 20, 13, 2,
    41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};

constexpr std::array<std::uint8_t, 16> left_shifts{1, 1, 2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 1};

/// The key of a round by which both 28-bit halves have turned `shift` places.
std::uint64_t round_key(ConstByteSpan key, unsigned shift) {
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < 48; ++i) {
    const unsigned chosen = permuted_choice_2[i] - 1U;
    const unsigned source = permuted_choice_1[chosen / 28 * 28 + (chosen + shift) % 28] - 1U;
    bits |= ((std::uint64_t{key[source / 8]} >> (7 - source % 8)) & 1) << i;
  }
  return bits;
}

}  // namespace

Keys schedule(ConstByteSpan key, bool decrypt) {
  Keys keys{};
  const std::size_t passes = passes_for(key.size());
  for (std::size_t pass = 0; pass < passes; ++pass) {
    unsigned shift = 0;
    for (std::size_t round = 0; round < 16; ++round) {
      shift += left_shifts[round];
      // The middle pass decrypts, and with two keys the last takes the first key again.
      keys[16 * pass + (pass == 1 ? 15 - round : round)] =
          round_key(key.subspan(8 * pass % key.size(), 8), shift);
    }
  }
  if (decrypt) std::ranges::reverse(std::span(keys).first(16 * passes));
  return keys;
}

}  // namespace kerngauge::des
