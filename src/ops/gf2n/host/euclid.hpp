// Inverses modulo any polynomial, on the processor.
#pragma once

#include <optional>

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

/// Nothing if the two share a factor. `a` has the lower degree, and the modulus at least degree 2.
std::optional<Words> inverse_modulo(ConstWordSpan a, ConstWordSpan modulus);

}  // namespace kerngauge::ops::gf2n
