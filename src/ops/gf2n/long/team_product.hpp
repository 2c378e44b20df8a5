// The host's side of team.cl.
#pragma once

#include "ops/gf2n/long/long_product.hpp"

namespace kerngauge::ops::gf2n {

class TeamProduct final : public LongProduct {
 public:
  /// Nothing if a block of this device cannot hold a team.
  static std::unique_ptr<TeamProduct> make(const DeviceInfo& device, std::uint32_t bits,
                                           bool clmul);

  TeamProduct(const DeviceInfo& device, std::uint32_t bits, bool clmul);

  [[nodiscard]] std::uint32_t room_words() const override { return 0; }
  void multiply(const Rows& a, const Rows& b, const Modulus* sparse, const Rows& out,
                const Buffer& room, std::uint32_t count, const Stream& stream) const override;
  /// `out` may be `a`.
  void square(const Rows& a, const Modulus& sparse, const Rows& out, std::uint32_t count,
              const Stream& stream) const;

 private:
  enum class Job : std::uint8_t { pairs, by_one, squares };

  [[nodiscard]] Launch launch_of(Job job, const Modulus* sparse, std::uint32_t count) const;

  const DeviceInfo& device_;
  std::uint64_t words_;
  bool clmul_;
};

}  // namespace kerngauge::ops::gf2n
