// Highway's settings, and the choice among its builds of a file. Include it before its own headers.
//
// A file named *_simd.cpp is built once for each Level, by <hwy/foreach_target.h>.
#pragma once

// The same targets under every version: 1.0.3 has no emulated vectors for GCC 12, and SVE's
// vectors cannot be kept in arrays.
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON))
#define HWY_COMPILE_ALL_ATTAINABLE  // Even where the compiler's flags rule out the lesser ones.

#include <array>

#include "device/cpu/isa.hpp"

/// The address of `name` in the build for a Level.
#define KG_AT_LEVEL(level, name)                                                           \
  (std::array<decltype(HWY_CHOOSE_FALLBACK(name)), ::kerngauge::device::cpu::level_count>{ \
      HWY_CHOOSE_FALLBACK(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name),             \
      HWY_CHOOSE_AVX3(name), HWY_CHOOSE_NEON(name)}[static_cast<std::size_t>(level)])
