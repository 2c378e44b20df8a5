// Numbers of any size, as GF(2^n) takes them: polynomials over GF(2), and exponents.
#pragma once

#include <concepts>
#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kerngauge {

/// Not __int128, which would be cut short.
template <class T>
concept WordInteger = std::integral<T> && sizeof(T) <= sizeof(std::uint64_t);

/// A polynomial over GF(2) in host memory, written as the number whose bit i is the coefficient of
/// x^i: 0x11b is x^8 + x^4 + x^3 + x + 1.
class Polynomial {
 public:
  Polynomial() = default;
  /// Throws InvalidArgument if it is negative.
  template <WordInteger Integer>
  Polynomial(Integer bits) : Polynomial(static_cast<std::uint64_t>(bits), std::cmp_less(bits, 0)) {}

  /// The highest digit comes first. "0x" before it, white space and either letter case are allowed.
  static Polynomial from_hex(std::string_view text);
  /// The lowest byte or word comes first.
  static Polynomial from_bytes(ConstByteSpan bytes);
  static Polynomial from_words(std::vector<std::uint64_t> words);
  /// {233, 74, 0} is x^233 + x^74 + 1. Each is under 2^32, and comes once.
  static Polynomial from_exponents(const std::vector<std::uint64_t>& exponents);

  /// -1 for zero.
  [[nodiscard]] std::int64_t degree() const;
  /// These have no leading zeros, but for the "0" that is zero. `hex` has no prefix.
  [[nodiscard]] std::string hex() const;
  [[nodiscard]] Bytes bytes() const;
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }
  /// As in "x^233 + x^74 + 1". One of more than nine terms is cut short.
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  Polynomial(std::uint64_t bits, bool negative);

  std::vector<std::uint64_t> words_;
};

/// A whole number of any size and sign.
class Exponent {
 public:
  template <WordInteger Integer>
  Exponent(Integer value)
      : Exponent(std::cmp_less(value, 0) ? -static_cast<std::uint64_t>(value)
                                         : static_cast<std::uint64_t>(value),
                 std::cmp_less(value, 0)) {}
  /// The bits of `magnitude` are read as a number.
  Exponent(Polynomial magnitude, bool negative)
      : magnitude_(std::move(magnitude)), negative_(negative && magnitude_.degree() >= 0) {}

  /// As Polynomial::from_hex, after an optional "-".
  static Exponent from_hex(std::string_view text);

  [[nodiscard]] const Polynomial& magnitude() const { return magnitude_; }
  [[nodiscard]] bool negative() const { return negative_; }

 private:
  Polynomial magnitude_;
  bool negative_;
};

}  // namespace kerngauge
