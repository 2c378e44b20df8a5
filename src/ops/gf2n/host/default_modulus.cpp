#include "ops/gf2n/host/default_modulus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kerngauge/gf2n.hpp>
#include <map>
#include <mutex>
#include <sstream>

#include "device/compile_cache.hpp"
#include "ops/gf2n/host/irreducible.hpp"
#include "ops/gf2n/host/modulus_table.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// x^n + x^k + 1 is irreducible. The last two are from Brent and Zimmermann's list.
std::optional<Taps> listed(std::uint64_t degree) {
  static const std::map<std::uint64_t, std::uint32_t> trinomials{
      {19937, 881},     {32767, 1},       {44497, 8575},     {132049, 7000},
      {756839, 215747}, {859433, 170340}, {3021377, 361604}, {6972593, 3037958}};
  const auto found = trinomials.find(degree);
  if (found == trinomials.end()) return std::nullopt;
  return Taps{found->second};
}

Taps remembered(std::uint64_t degree) {
  static std::mutex mutex;
  static std::map<std::uint64_t, Taps> found;
  if (const std::scoped_lock lock(mutex); found.contains(degree)) return found[degree];
  const device::CacheEntry entry(device::cache_folder(), {"modulus", fmt::to_string(degree)});
  Taps taps{};
  if (const auto text = entry.load()) {
    std::istringstream(*text) >> taps[0] >> taps[1] >> taps[2];
  } else {
    taps = search_modulus(degree);
    entry.store(fmt::to_string(fmt::join(taps, " ")));
  }
  const std::scoped_lock lock(mutex);
  return found[degree] = taps;
}

}  // namespace

std::optional<Modulus> default_modulus(std::uint64_t degree) {
  std::optional<Taps> taps = listed(degree);
  if (degree - 2 < std::size(modulus_table)) {
    taps = modulus_table[degree - 2];
  } else if (degree <= GF2n::most_searched_degree) {
    taps = remembered(degree);
  }
  if (!taps) return std::nullopt;
  return Modulus(polynomial_with(degree, *taps), true);
}

bool is_listed(const Modulus& modulus) {
  const auto taps = listed(modulus.degree());
  return taps && polynomial_with(modulus.degree(), *taps) == modulus.polynomial();
}

}  // namespace kerngauge::ops::gf2n
