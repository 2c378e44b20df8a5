// The modulus that a field has when its user names none.
#pragma once

#include <optional>

#include "ops/gf2n/host/modulus.hpp"

namespace kerngauge::ops::gf2n {

/// From the table, the list of long trinomials, or a search whose result is kept in the cache.
/// Nothing for other degrees past the search's limit.
std::optional<Modulus> default_modulus(std::uint64_t degree);

/// Whether it is in that list, and so needs no test.
bool is_listed(const Modulus& modulus);

}  // namespace kerngauge::ops::gf2n
