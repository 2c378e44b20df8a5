// Which kernel, of what shape and at what cost, works on elements that a thread holds.
#pragma once

#include "ops/gf2n/host/modulus.hpp"
#include "ops/shape.hpp"

namespace kerngauge::ops::gf2n {

enum class Entry : std::uint8_t {
  add,
  multiply,
  multiply_add,
  square,
  chain,
  power,
  evaluate,
  dot,
  invert_power,
  invert_euclid,
  invert_batch,
  group_products,
  group_inverses
};

/// For each element.
struct Steps {
  double products = 0;
  double squares = 0;
};

class RegisterPlan {
 public:
  /// Whether short elements may be multiplied several to a word, which reduces at every step.
  enum class Lanes : std::uint8_t { packed, apart };

  RegisterPlan(const DeviceInfo& device, const Modulus& modulus, bool clmul, const Shape& shape,
               Lanes lanes = Lanes::packed);

  [[nodiscard]] Launch launch(Entry entry, std::uint64_t count, const Steps& steps) const;
  /// The files, macros and cost of this many products that are summed before they are reduced. The
  /// caller adds its own kernel. The lanes must be apart.
  [[nodiscard]] Launch unreduced_products(double count) const;
  /// The kernels' `Modulus`.
  [[nodiscard]] const Words& constants() const { return constants_; }
  /// Elements to a value, which is what a thread holds.
  [[nodiscard]] std::uint64_t lanes() const { return lanes_; }
  /// How many values `invert_batch` inverts as one; 0 if they are too long for that to pay.
  [[nodiscard]] unsigned batch() const { return batch_; }
  /// The same for `group_products` and `group_inverses`, which serve longer values.
  [[nodiscard]] unsigned group() const { return group_; }
  /// How many products `group_products` makes of `count` elements.
  [[nodiscard]] std::uint64_t groups_in(std::uint64_t count) const;

 private:
  void plan_packed();
  void plan_reduced();
  [[nodiscard]] unsigned group_block() const;
  [[nodiscard]] device::Program program_of(Entry entry) const;

  const DeviceInfo& device_;
  const Modulus& modulus_;
  bool clmul_;
  Shape shape_;
  std::uint64_t lanes_;
  unsigned batch_ = 0;
  unsigned group_ = 0;
  Words constants_;
  device::Program arithmetic_;  ///< The files and macros of `multiply` and `square`.
  device::Cost product_cost_, square_cost_;
  double unreduced_words_ = 0;  ///< The products of words in a product that is not reduced.
};

}  // namespace kerngauge::ops::gf2n
