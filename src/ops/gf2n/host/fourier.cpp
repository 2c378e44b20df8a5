#include "ops/gf2n/host/fourier.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "ops/gf2n/host/carryless.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

constexpr Word ones_61 = (Word{1} << 61) - 1;
constexpr Word group_order = (Word{1} << 60) - 1;
/// The divisors of 2^60 - 1 that are powers of a prime and short enough to transform directly.
constexpr std::array lengths{61U, 41U, 31U, 25U, 13U, 11U, 9U, 7U, 5U, 3U};
constexpr std::uint64_t points_a_task = 16384;

Word wrapped(const Wide& wide) { return (wide.low & ones_61) ^ wide.low >> 61 ^ wide.high << 3; }
Word canonical(Word a) { return (a >> 60) != 0 ? a ^ ones_61 : a; }
Word times(Word a, Word b) { return canonical(wrapped(carryless().inner_product(&a, &b, 1))); }

/// Which piece belongs at a position; the last axis is the fastest.
std::uint64_t piece_at(const Axes& axes, std::uint64_t points, std::uint64_t position) {
  std::uint64_t piece = 0;
  for (auto axis = axes.rbegin(); axis != axes.rend(); position /= *axis++) {
    piece += position % *axis * (points / *axis);
  }
  return piece % points;
}

void transform(const Axes& axes, Words& values) {
  const auto inner_product = carryless().inner_product;
  std::uint64_t stride = values.size();
  for (const unsigned length : axes) {
    stride /= length;
    const Words roots = roots_of_unity(length);
    Words matrix(std::size_t{length} * length);
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      matrix[i] = roots[i / length * (i % length) % length];
    }
    system::in_parallel(values.size() / length, points_a_task / length, [&](auto first, auto size) {
      std::array<Word, lengths.front()> line{};
      for (auto i = first; i < first + size; ++i) {
        Word* const at = &values[i / stride * stride * length + i % stride];
        for (unsigned j = 0; j < length; ++j) line[j] = at[j * stride];
        for (std::size_t k = 0; k < length; ++k) {
          at[k * stride] = wrapped(inner_product(line.data(), &matrix[k * length], length));
        }
      }
    });
  }
}

void each_point(std::uint64_t points, const auto& visit) {
  system::in_parallel(points, points_a_task, [&](std::uint64_t first, std::uint64_t size) {
    for (auto i = first; i < first + size; ++i) visit(i);
  });
}

Words spectrum(const Axes& axes, ConstWordSpan a) {
  Words values(points_in(axes));
  each_point(values.size(), [&](std::uint64_t i) {
    const auto first = static_cast<std::int64_t>(piece_bits * piece_at(axes, values.size(), i));
    add_shifted({&values[i], 1}, a, -first);
    values[i] &= (Word{1} << piece_bits) - 1;
  });
  transform(axes, values);
  return values;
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
  each_point(points, [&](std::uint64_t i) { values[i] = times(values[i], pieces[i]); });
  // A second transform gives the pieces back in reverse; their number is odd, so it scales nothing.
  transform(axes, values);
  each_point(points, [&](std::uint64_t i) {
    pieces[(points - piece_at(axes, points, i)) % points] = canonical(values[i]);
  });
  std::ranges::fill(product, 0);
  for (std::uint64_t i = 0; i < points; ++i) {
    add_shifted(product, {&pieces[i], 1}, static_cast<std::int64_t>(piece_bits * i));
  }
}

}  // namespace kerngauge::ops::gf2n
