// What the engines that run kernels share: the operations of bits.cl, and the choice of multiplier.
#pragma once

#include "ops/gf2n/engine.hpp"

namespace kerngauge::ops::gf2n {

/// The least that this many products of 64-bit words take.
inline device::Cost word_products(bool clmul, double count) {
  if (clmul) return {.carryless_ops = 2 * count};
  return {.logic_ops = 48 * count};
}

/// How product.cl multiplies polynomials of some number of words.
struct Digits {
  Digits(std::uint64_t polynomial_words, bool clmul);

  std::uint64_t words;     ///< Its DIGIT.
  std::uint64_t products;  ///< Of words, in all.
};

/// Defines TAP_0 to TAP_2 for a sparse modulus; 0 if it has fewer.
void add_taps(device::Program& program, const Modulus& modulus);

class KernelEngine : public Engine {
 public:
  KernelEngine(const Device& device, Modulus modulus, const Tuning& tuning)
      : Engine(device, std::move(modulus)),
        clmul_(tuning.clmul.value_or(device.info().carryless_multiply)) {}

  void sum(Array a, Array out, const Stream& stream) const final;
  void pick(Array a, const Buffer& flags, unsigned bit, Array out,
            const Stream& stream) const final;
  void unzip(Array a, Array even, Array odd, const Stream& stream) const final;
  void parity(Array a, Array mask, Array out, const Stream& stream) const final;
  void digits(const Buffer& polynomials, std::uint64_t width, std::uint64_t pitch, Array out,
              const Stream& stream) const final;
  void find_bits(Array a, std::uint64_t first, const Buffer& found,
                 const Stream& stream) const final;

 protected:
  [[nodiscard]] bool clmul() const { return clmul_; }

 private:
  [[nodiscard]] Launch bits_launch(const char* entry, std::uint64_t threads) const;

  bool clmul_;
  mutable Scratch sums_;
};

}  // namespace kerngauge::ops::gf2n
