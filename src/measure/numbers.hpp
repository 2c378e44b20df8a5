// The one table of number formats, and arrays of such numbers on the host.
#pragma once

#include <array>
#include <cmath>
#include <kerngauge/buffer.hpp>
#include <string>
#include <string_view>

/// Kernel text that the host compiles as well.
namespace kerngauge::measure::dialect {
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#define KG_FUNCTION inline
#define KG_GLOBAL
#include "measure/formats.cl"
#undef KG_GLOBAL
#undef KG_FUNCTION
}  // namespace kerngauge::measure::dialect

namespace kerngauge::measure {

__extension__ using Whole = __int128;

/// Past this, a double does not hold every integer.
inline constexpr double exact_integers = 0x1p53;

/// The type of an array's elements.
struct Element : dialect::KgFormat {
  std::string_view name;

  [[nodiscard]] constexpr bool is_float() const { return exponent_bits != 0; }
  /// The bits of a float's significand: 24 for f32.
  [[nodiscard]] constexpr unsigned precision() const { return fraction_bits + 1; }

  /// The ends of an integer type.
  [[nodiscard]] Whole least() const { return is_signed != 0 ? -(Whole{1} << (8 * bytes - 1)) : 0; }
  [[nodiscard]] Whole most() const {
    return name == "bool" ? 1 : least() + (Whole{1} << 8 * bytes) - 1;
  }

  /// The nearest value of a float type, or an infinity if that is too large.
  [[nodiscard]] double rounded(double value) const { return kg_rounded(*this, value); }
  /// The encoding of `rounded(value)`. A type that has no infinity gives NaN in its place.
  [[nodiscard]] std::uint64_t bits_of(double value) const;

  friend bool operator==(const Element& a, const Element& b) { return a.name == b.name; }
};

inline constexpr Element e4m3{{1, 4, 3, 1, 0}, "e4m3"};
inline constexpr Element e5m2{{1, 5, 2, 1, 1}, "e5m2"};
inline constexpr Element bf16{{2, 8, 7, 1, 1}, "bf16"};
inline constexpr Element f16{{2, 5, 10, 1, 1}, "f16"};
inline constexpr Element f32{{4, 8, 23, 1, 1}, "f32"};
inline constexpr Element f64{{8, 11, 52, 1, 1}, "f64"};
inline constexpr Element i8{{1, 0, 0, 1}, "i8"};
inline constexpr Element i16{{2, 0, 0, 1}, "i16"};
inline constexpr Element i32{{4, 0, 0, 1}, "i32"};
inline constexpr Element i64{{8, 0, 0, 1}, "i64"};
inline constexpr Element u8{{1}, "u8"};
inline constexpr Element u16{{2}, "u16"};
inline constexpr Element u32{{4}, "u32"};
inline constexpr Element u64{{8}, "u64"};
/// It is stored as `u8` is, so `elements` lacks it.
inline constexpr Element boolean{{1}, "bool"};

inline constexpr std::array elements{e4m3, e5m2, bf16, f16, f32, f64, i8,
                                     i16,  i32,  i64,  u8,  u16, u32, u64};

/// Throws InvalidArgument, with the names that exist, if none has this one.
Element element_named(std::string_view name);

struct Values {
  Values(Element of, std::uint64_t count) : type(of), bytes(count * of.bytes) {}

  [[nodiscard]] std::uint64_t size() const { return bytes.size() / type.bytes; }
  [[nodiscard]] double operator[](std::uint64_t i) const;
  /// The exact value of an integer.
  [[nodiscard]] Whole whole(std::uint64_t i) const;
  [[nodiscard]] std::string text(std::uint64_t i) const;

  /// A float type rounds the value. Gives false if an integer type does not hold it.
  [[nodiscard]] bool set(std::uint64_t i, double value);
  [[nodiscard]] bool set(std::uint64_t i, Whole value);

  Element type;
  Bytes bytes;
};

/// The values in rising order, with any NaNs last.
Values sorted(Values values);

}  // namespace kerngauge::measure
