// Arithmetic under one modulus on one device, on packed arrays that the caller has checked.
//
// An engine supplies a few operations, and the rest are made of those here. One that can do better
// in a single launch overrides them.
#pragma once

#include <kerngauge/stream.hpp>
#include <memory>

#include "device/backend.hpp"
#include "ops/gf2n/host/modulus.hpp"
#include "ops/gf2n/matrix/product.hpp"
#include "ops/scratch.hpp"
#include "ops/shape.hpp"

namespace kerngauge::ops::gf2n {

enum class InverseMethod : std::uint8_t { batch, power, euclid };

/// Throws Unsupported past the limit of degree, and for a power in a ring.
void require_invertible(const Modulus& modulus, bool by_power);

struct Tuning {
  /// Whether to use the algorithms that count on a carry-less multiply; by default, if there is
  /// one.
  std::optional<bool> clmul;
  Shape shape;
};

/// No array is empty, and each starts on a multiple of 16 bytes. `b` may be one element. `out` may
/// be an operand of the first four operations, and otherwise lies apart.
class Engine : public device::Resource {
 public:
  using Array = const Buffer&;

  Engine(Device device, Modulus modulus);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Modulus& modulus() const { return modulus_; }
  [[nodiscard]] std::uint64_t count_of(Array a) const {
    return a.size() / modulus_.element_bytes();
  }
  [[nodiscard]] Buffer part(Array a, std::uint64_t first, std::uint64_t count) const;
  /// One element on the device.
  [[nodiscard]] Buffer element(ConstWordSpan value) const;

  virtual void add(Array a, Array b, Array out, const Stream& stream) const = 0;
  virtual void multiply(Array a, Array b, Array out, const Stream& stream) const = 0;
  virtual void square(Array a, Array out, const Stream& stream) const = 0;
  /// Adds the products to `out`.
  virtual void multiply_add(Array a, Array b, Array out, const Stream& stream) const;

  virtual void multiply_matrices(const MatrixProduct& product, const Stream& stream) const;
  /// The exponent is not zero.
  virtual void power(Array a, ConstWordSpan exponent, Array out, const Stream& stream) const;
  /// a * b^steps, one product after another.
  virtual void chain(Array a, Array b, std::uint32_t steps, Array out, const Stream& stream) const;
  virtual void evaluate(Array coefficients, Array points, Array out, const Stream& stream) const;
  virtual void dot(Array a, Array b, Array out, const Stream& stream) const;

  /// Where an element has no inverse, its result and perhaps others are zero, and the four bytes of
  /// `failed` are made not zero. `power` takes only elements of a field that are not zero.
  void invert(InverseMethod method, Array a, Array out, const Buffer& failed,
              const Stream& stream) const;

  /// The operations of bits.cl. `sum` adds up rows that are as long as `out`.
  virtual void sum(Array a, Array out, const Stream& stream) const = 0;
  virtual void pick(Array a, const Buffer& flags, unsigned bit, Array out,
                    const Stream& stream) const = 0;
  virtual void unzip(Array a, Array even, Array odd, const Stream& stream) const = 0;
  virtual void parity(Array a, Array mask, Array out, const Stream& stream) const = 0;
  virtual void digits(const Buffer& polynomials, std::uint64_t width, std::uint64_t pitch,
                      Array out, const Stream& stream) const = 0;
  virtual void find_bits(Array a, std::uint64_t first, const Buffer& found,
                         const Stream& stream) const = 0;

  /// A part that starts at a multiple of this many elements is aligned.
  [[nodiscard]] virtual std::uint64_t granule() const { return 1; }

 protected:
  virtual void invert_by_euclid(Array a, Array out, const Buffer& failed,
                                const Stream& stream) const = 0;
  virtual void invert_by_power(Array a, Array out, const Buffer& failed,
                               const Stream& stream) const;
  virtual void invert_in_batches(Array a, Array out, const Buffer& failed,
                                 const Stream& stream) const;
  /// The chain of registers/inverse.cl, a call for each step. `factor` is room of a's size.
  void invert_by_chain(Array a, Array out, Array factor, const Stream& stream) const;
  /// Inverts up to `few()` elements, which the device does in the time of one.
  virtual void invert_few(Array a, Array out, const Buffer& failed, const Stream& stream) const {
    invert_by_euclid(a, out, failed, stream);
  }
  [[nodiscard]] virtual std::uint64_t few() const { return device_.info().compute_units; }

 private:
  void invert_by_halves(Array a, Array out, const Buffer& failed, const Stream& stream) const;

  Device device_;
  Modulus modulus_;
  mutable Scratch factors_;
};

}  // namespace kerngauge::ops::gf2n
