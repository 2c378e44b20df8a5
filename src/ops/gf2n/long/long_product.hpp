// Products of long polynomials: by a team of threads each, or by Fourier transforms.
#pragma once

#include <memory>

#include "ops/gf2n/host/modulus.hpp"
#include "ops/gf2n/long/rows.hpp"
#include "system/sizes.hpp"

namespace kerngauge::ops::gf2n {

class LongProduct : public device::Resource {
 public:
  /// What each product needs in `room`.
  [[nodiscard]] virtual std::uint32_t room_words() const = 0;
  /// A row of `out` has twice the words of a factor. If `sparse` is not null, the products are
  /// reduced by it instead, and `out` may then be a factor.
  virtual void multiply(const Rows& a, const Rows& b, const Modulus* sparse, const Rows& out,
                        const Buffer& room, std::uint32_t count, const Stream& stream) const = 0;
};

/// A block takes at most `local_bytes`; more than the default would let too few share a GPU's unit.
std::unique_ptr<LongProduct> make_fourier_product(const Device& device, std::uint32_t bits,
                                                  bool clmul, std::uint64_t local_bytes = 48 * KiB);

}  // namespace kerngauge::ops::gf2n
