// The arbitrary-size numbers that GF(2^n) uses: polynomials over GF(2), and exponents.
#pragma once

#include <concepts>
#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kerngauge {

/// An integer of at most 64 bits. This excludes __int128, which would be truncated.
template <class T>
concept WordInteger = std::integral<T> && sizeof(T) <= sizeof(std::uint64_t);

/// A polynomial over GF(2) in host memory, written as the number whose bit i is the coefficient of
/// x^i: 0x11b is x^8 + x^4 + x^3 + x + 1.
class Polynomial {
 public:
  Polynomial() = default;
  /// Throws InvalidArgument if `bits` is negative.
  template <WordInteger Integer>
  Polynomial(Integer bits) : Polynomial(static_cast<std::uint64_t>(bits), std::cmp_less(bits, 0)) {}

  /// The highest digit comes first. The text may have a "0x" prefix, white space and either case.
  static Polynomial from_hex(std::string_view text);
  /// The lowest byte or word comes first.
  static Polynomial from_bytes(ConstByteSpan bytes);
  static Polynomial from_words(std::vector<std::uint64_t> words);
  /// For example, {233, 74, 0} gives x^233 + x^74 + 1. The exponents must be distinct and less than
  /// 2^32.
  static Polynomial from_exponents(const std::vector<std::uint64_t>& exponents);

  /// The degree, or -1 for the zero polynomial.
  [[nodiscard]] std::int64_t degree() const;
  /// These leave out leading zeros, except that `hex` gives "0" for zero. `hex` adds no "0x".
  [[nodiscard]] std::string hex() const;
  [[nodiscard]] Bytes bytes() const;
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }
  /// Text such as "x^233 + x^74 + 1". A polynomial of more than nine terms is abbreviated.
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  Polynomial(std::uint64_t bits, bool negative);

  std::vector<std::uint64_t> words_;
};

/// An integer of any size and sign, for `GF2nArray::pow`.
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

  /// Accepts what Polynomial::from_hex accepts, with an optional "-" in front.
  static Exponent from_hex(std::string_view text);

  [[nodiscard]] const Polynomial& magnitude() const { return magnitude_; }
  [[nodiscard]] bool negative() const { return negative_; }

 private:
  Polynomial magnitude_;
  bool negative_;
};

}  // namespace kerngauge
