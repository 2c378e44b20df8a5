#include "ops/gf2n/long/convolution.hpp"
#include "ops/gf2n/long/long_product.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// A convolution that is too long for the product to wrap around.
class FourierProduct final : public LongProduct {
 public:
  FourierProduct(const Device& device, std::uint32_t bits, bool clmul, std::uint64_t local_bytes)
      : bits_(bits), convolution_(device, 2ULL * bits + piece_bits, clmul, local_bytes) {}

  [[nodiscard]] std::uint32_t room_words() const override { return convolution_.room_words(); }

  void multiply(const Rows& a, const Rows& b, const Modulus* sparse, const Rows& out,
                const Buffer& room, std::uint32_t count, const Stream& stream) const override {
    convolution_.multiply({a, 0, bits_}, {b, 0, bits_}, room, count, stream);
    if (sparse != nullptr) return convolution_.store_reduced(room, count, *sparse, out, stream);
    convolution_.store(room, count, out, stream);
  }

 private:
  std::uint32_t bits_;
  Convolution convolution_;
};

}  // namespace

std::unique_ptr<LongProduct> make_fourier_product(const Device& device, std::uint32_t bits,
                                                  bool clmul, std::uint64_t local_bytes) {
  return std::make_unique<FourierProduct>(device, bits, clmul, local_bytes);
}

}  // namespace kerngauge::ops::gf2n
