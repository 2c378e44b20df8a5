#include "ops/gf2n/host/fourier.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "ops/gf2n/host/carryless_simd.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

constexpr Word ones_61 = (Word{1} << 61) - 1;
constexpr Word group_order = (Word{1} << 60) - 1;
/// The divisors of 2^60 - 1 that are powers of a prime and short enough to transform directly.
constexpr std::array lengths{61U, 41U, 31U, 25U, 13U, 11U, 9U, 7U, 5U, 3U};
constexpr std::uint64_t points_a_task = 16384;

Word canonical(Word a) { return (a >> 60) != 0 ? a ^ ones_61 : a; }
Word times(Word a, Word b) {
  carryless().scale({&a, 1}, &b);
  return canonical(a);
}

/// Calls `visit(position, piece)` with the piece that belongs there. The last axis is the fastest.
void each_point(const Axes& axes, const auto& visit) {
  const std::uint64_t points = points_in(axes);
  system::in_parallel(points, points_a_task, [&](std::uint64_t first, std::uint64_t size) {
    std::array<std::uint64_t, lengths.size()> digits{};
    std::array<std::uint64_t, lengths.size()> steps{};
    std::uint64_t piece = 0;
    for (std::uint64_t axis = axes.size(), rest = first; axis-- != 0; rest /= axes[axis]) {
      digits[axis] = rest % axes[axis];
      steps[axis] = points / axes[axis];
      piece = (piece + digits[axis] * steps[axis]) % points;
    }
    for (std::uint64_t i = first; i < first + size; ++i) {
      visit(i, piece);
      // An axis's steps add up to `points`, so a digit that wraps takes one like any other.
      for (std::size_t axis = axes.size(); axis-- != 0; digits[axis] = 0) {
        piece += steps[axis];
        piece -= piece >= points ? points : 0;
        if (++digits[axis] < axes[axis]) break;
      }
    }
  });
}

void transform(const Axes& axes, Words& values) {
  static_assert(lengths.front() == Lines::longest);
  std::uint64_t stride = values.size();
  for (const unsigned length : axes) {
    stride /= length;
    const Words roots = roots_of_unity(length);
    Words matrix(std::size_t{length} * length);
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      matrix[i] = roots[i / length * (i % length) % length];
    }
    system::in_parallel(
        values.size() / length, round_up(points_a_task / length, 8), [&](auto first, auto count) {
          carryless().transform({values.data(), length, stride, matrix.data()}, first, count);
        });
  }
}

Word piece_of(ConstWordSpan a, std::uint64_t piece) {
  const std::uint64_t i = piece_bits * piece / 64;
  const unsigned shift = piece_bits * piece % 64;
  const Word low = i < a.size() ? a[i] : 0;
  const Word high = i + 1 < a.size() ? a[i + 1] : 0;
  return (low >> shift | high << 1 << (63 - shift)) & ((Word{1} << piece_bits) - 1);
}

Words spectrum(const Axes& axes, ConstWordSpan a) {
  Words values(points_in(axes));
  each_point(axes, [&](std::uint64_t i, std::uint64_t piece) { values[i] = piece_of(a, piece); });
  transform(axes, values);
  return values;
}

/// Word i of the sum of the pieces, each `piece_bits` above the last and twice as long.
Word word_of(ConstWordSpan pieces, std::uint64_t i) {
  Word word = 0;
  const std::uint64_t end =
      std::min<std::uint64_t>(divide_up(64 * (i + 1), piece_bits), pieces.size());
  for (std::uint64_t j = std::max<std::uint64_t>(64 * i / piece_bits, 1) - 1; j < end; ++j) {
    word ^= piece_bits * j < 64 * i ? pieces[j] >> (64 * i - piece_bits * j)
                                    : pieces[j] << (piece_bits * j - 64 * i);
  }
  return word;
}

}  // namespace

std::uint64_t points_in(const Axes& axes) {
  return std::accumulate(axes.begin(), axes.end(), std::uint64_t{1}, std::multiplies());
}

Axes axes_for(std::uint64_t product_bits) {
  // Moving a point through an axis costs about as much as this many of its multiplications.
  constexpr unsigned overhead = 8;
  Axes best;
  std::uint64_t least = UINT64_MAX;
  for (unsigned choice = 1; choice < 1U << lengths.size(); ++choice) {
    Axes axes;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      if ((choice >> i & 1) != 0) axes.push_back(lengths[i]);
    }
    const std::uint64_t points = points_in(axes);
    if (group_order % points != 0 || points < divide_up(product_bits, piece_bits)) continue;
    const std::uint64_t cost =
        points * std::accumulate(axes.begin(), axes.end(), overhead * (axes.size() + 2));
    if (cost < least) std::tie(least, best) = std::pair(cost, axes);
  }
  return best;
}

Words roots_of_unity(unsigned order) {
  for (Word base = 2;; ++base) {
    Word root = 1;
    for (int i = 59; i >= 0; --i) {
      root = times(times(root, root), (group_order / order >> i & 1) != 0 ? base : 1);
    }
    Words powers{1};
    for (Word power = root; power != 1; power = times(power, root)) powers.push_back(power);
    if (powers.size() == order) return powers;
  }
}

void multiply_by_fourier(ConstWordSpan a, ConstWordSpan b, WordSpan product) {
  const Axes axes = axes_for(64 * product.size());
  Words values = spectrum(axes, a);
  Words pieces = spectrum(axes, b);
  const std::uint64_t points = values.size();
  system::in_parallel(points, points_a_task, [&](std::uint64_t first, std::uint64_t size) {
    carryless().scale(std::span(values).subspan(first, size), &pieces[first]);
  });
  // A second transform gives the pieces back in reverse; their number is odd, so it scales nothing.
  transform(axes, values);
  each_point(axes, [&](std::uint64_t i, std::uint64_t piece) {
    pieces[piece == 0 ? 0 : points - piece] = canonical(values[i]);
  });
  system::in_parallel(product.size(), points_a_task, [&](std::uint64_t first, std::uint64_t size) {
    for (std::uint64_t i = first; i < first + size; ++i) product[i] = word_of(pieces, i);
  });
}

}  // namespace kerngauge::ops::gf2n
