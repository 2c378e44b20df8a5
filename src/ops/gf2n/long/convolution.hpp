// Cyclic products of long polynomials, by the transforms of fourier.cl.
#pragma once

#include "ops/gf2n/host/modulus.hpp"
#include "ops/gf2n/long/fourier_axes.hpp"
#include "ops/gf2n/long/rows.hpp"
#include "ops/shape.hpp"

namespace kerngauge::ops::gf2n {

class Convolution {
 public:
  /// `bits` bits of each row, from bit `first` on.
  struct Factor {
    Rows rows;
    std::uint32_t first, bits;
  };

  /// A product wraps around after at least `cycle_bits` bits. A block takes at most `local_bytes`;
  /// more than the default would let too few share a GPU's unit.
  Convolution(Device device, std::uint64_t cycle_bits, bool clmul,
              std::uint64_t local_bytes = 48 * KiB);

  /// What each product needs in `room`.
  [[nodiscard]] std::uint32_t room_words() const;

  /// Leaves `count` products in `room`, in pieces that overlap. One of the next three calls must
  /// follow.
  void multiply(const Factor& a, const Factor& b, const Buffer& room, std::uint32_t count,
                const Stream& stream) const;
  /// Fills each row of `out` with a product's lowest words.
  void store(const Buffer& room, std::uint32_t count, const Rows& out, const Stream& stream) const;
  /// Fills each row of `out` with a product's remainder.
  void store_reduced(const Buffer& room, std::uint32_t count, const Modulus& sparse,
                     const Rows& out, const Stream& stream) const;
  /// Writes `bits` bits of a single product, from bit `first` on, or adds them if `adds`. `out` may
  /// start at any byte.
  void store_window(const Buffer& room, std::uint32_t first, std::uint32_t bits, bool adds,
                    const Buffer& out, const Stream& stream) const;

 private:
  /// A launch on `rows` rows, which is part of `count` products.
  [[nodiscard]] Launch transform(const char* entry, std::size_t group, std::uint32_t rows,
                                 std::uint32_t count) const;
  [[nodiscard]] Launch joining(const char* entry, std::uint64_t words) const;

  Device device_;
  bool clmul_;
  std::uint64_t most_tile_;
  std::vector<Axes> groups_;
  Axes axes_;
  std::uint64_t lengths_ = 0;  ///< Those of the axes, a byte each.
  mutable system::Lazy<device::Memory*> roots_;
};

}  // namespace kerngauge::ops::gf2n
