// What an arithmetic peak is of.
#pragma once

#include <cstdint>

namespace kerngauge::suites {

enum class Type : std::uint8_t { f16, f32, f64, i32 };
enum class Arithmetic : std::uint8_t { add, mul, fma };

}  // namespace kerngauge::suites
