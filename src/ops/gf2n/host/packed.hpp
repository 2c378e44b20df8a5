// Arithmetic on packed arrays in host memory, on the calling thread unless an element is huge.
#pragma once

#include <kerngauge/buffer.hpp>

#include "ops/gf2n/host/elements_simd.hpp"
#include "system/lazy.hpp"

namespace kerngauge::ops::gf2n {

/// Past this, the lanes share one element's product in place of having one each.
inline constexpr std::uint64_t most_lane_words = 256;

/// `b` may be one element, and `out` may be an operand.
class PackedArithmetic {
 public:
  explicit PackedArithmetic(const Modulus& modulus);

  /// Call it before threads share out products. Preparing takes threads too, and would never end
  /// if they all stood waiting for it.
  void prepare() const;

  void add(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const;
  /// With no `b`, it squares.
  void multiply(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const;
  /// Adds all of `a` to the one element of `total`.
  void accumulate(ConstByteSpan a, ByteSpan total) const;

 private:
  [[nodiscard]] const Multiplier& multiplier() const;
  void multiply_in_batches(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const;
  void multiply_one_by_one(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const;

  Reducer reducer_;
  std::size_t element_bytes_;
  mutable system::Lazy<Multiplier> multiplier_;
};

}  // namespace kerngauge::ops::gf2n
