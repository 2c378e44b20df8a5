// The types of a kernel's arguments, and arrays of them on the host.
#pragma once

#include <array>
#include <kerngauge/buffer.hpp>
#include <string>
#include <string_view>

namespace kerngauge::suites::kernel {

__extension__ using Whole = __int128;

/// Past this, a double does not hold every integer.
inline constexpr double exact_integers = 0x1p53;

struct Element {
  std::string_view name;
  unsigned bytes;

  [[nodiscard]] bool is_float() const { return name[0] == 'f'; }
  [[nodiscard]] Whole least() const { return name[0] == 'u' ? 0 : -(Whole{1} << (8 * bytes - 1)); }
  [[nodiscard]] Whole most() const { return least() + (Whole{1} << 8 * bytes) - 1; }
  /// For floats: the nearest value, and the gap from one to the next further from zero.
  [[nodiscard]] double rounded(double value) const;
  [[nodiscard]] double gap_at(double value) const;

  friend bool operator==(const Element&, const Element&) = default;
};

inline constexpr std::array<Element, 11> elements{{{"f16", 2},
                                                   {"f32", 4},
                                                   {"f64", 8},
                                                   {"i8", 1},
                                                   {"i16", 2},
                                                   {"i32", 4},
                                                   {"i64", 8},
                                                   {"u8", 1},
                                                   {"u16", 2},
                                                   {"u32", 4},
                                                   {"u64", 8}}};
inline constexpr Element f64 = elements[2];

struct Values {
  Values(Element of, std::uint64_t count) : type(of), bytes(count * of.bytes) {}

  [[nodiscard]] std::uint64_t size() const { return bytes.size() / type.bytes; }
  [[nodiscard]] double operator[](std::uint64_t i) const;
  /// Of an integer type.
  [[nodiscard]] Whole whole(std::uint64_t i) const;
  [[nodiscard]] std::string text(std::uint64_t i) const;

  /// A float type rounds it. False if an integer type does not hold it.
  [[nodiscard]] bool set(std::uint64_t i, double value);
  [[nodiscard]] bool set(std::uint64_t i, Whole value);

  Element type;
  Bytes bytes;
};

}  // namespace kerngauge::suites::kernel
