// The engines, and the one place that chooses among them.
#pragma once

#include "ops/gf2n/engine.hpp"

namespace kerngauge::ops::gf2n {

/// The longest element that one thread holds, and the longest that a team of threads multiplies.
inline constexpr std::uint64_t most_register_degree = 2048;
inline constexpr std::uint64_t most_team_degree = 65536;
/// The same where there are too few products for their teams to fill the device.
inline constexpr std::uint64_t most_lone_team_degree = 12288;

std::shared_ptr<const Engine> make_native_engine(const Device& device, Modulus modulus);
std::shared_ptr<const Engine> make_register_engine(const Device& device, Modulus modulus,
                                                   const Tuning& tuning);
std::shared_ptr<const Engine> make_long_engine(const Device& device, Modulus modulus,
                                               const Tuning& tuning);

inline std::shared_ptr<const Engine> make_engine(const Device& device, Modulus modulus,
                                                 const Tuning& tuning = {}) {
  if (!device::runs_kernels(device.info())) return make_native_engine(device, std::move(modulus));
  const bool fits = modulus.degree() <= most_register_degree;
  return (fits ? make_register_engine : make_long_engine)(device, std::move(modulus), tuning);
}

}  // namespace kerngauge::ops::gf2n
