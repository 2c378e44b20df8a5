// The binary fields GF(2^n), and arrays of their elements on a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <kerngauge/buffer.hpp>
#include <kerngauge/polynomial.hpp>
#include <kerngauge/stream.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kerngauge {

namespace ops::gf2n {
class Field;
}

class GF2nArray;

/// The polynomials over GF(2) modulo one of degree n, on a device. Copies are cheap, and several
/// threads may use one.
class GF2n {
 public:
  static constexpr std::uint64_t most_degree = 1U << 28;
  /// Up to here every degree has a default modulus. docs/gf2n.md lists the eight beyond.
  static constexpr std::uint64_t most_searched_degree = 10'000;
  /// Up to here a modulus is tested for factors; past it, only the plainest are seen. A sparse one
  /// has at most five terms, and none between x^(n/2) and x^n.
  static constexpr std::uint64_t most_tested_degree = 1U << 14;
  static constexpr std::uint64_t most_tested_sparse_degree = 1U << 17;
  /// For inverses, quotients and negative powers.
  static constexpr std::uint64_t most_inverted_degree = 1U << 20;

  /// Modulo the least irreducible trinomial, else pentanomial: AES's, GCM's and NIST's fields.
  explicit GF2n(std::uint64_t n, const Device& device = Device());
  /// The modulus includes its term x^n. Throws InvalidArgument if it is found to be reducible.
  GF2n(std::uint64_t n, const Polynomial& modulus, const Device& device = Device());
  /// The modulus may be reducible. Without one it is x^n + x + 1.
  static GF2n ring(std::uint64_t n, const Polynomial& modulus, const Device& device = Device());
  static GF2n ring(std::uint64_t n, const Device& device = Device());

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] std::uint64_t degree() const;
  [[nodiscard]] Polynomial modulus() const;
  [[nodiscard]] bool is_ring() const;
  /// False for a ring, and for a modulus that was taken on trust.
  [[nodiscard]] bool is_proven_field() const;
  /// As in "GF(2^8) modulo x^8 + x^4 + x^3 + x + 1".
  [[nodiscard]] std::string name() const;
  /// 1, 2 or 4, then a multiple of 8. An element's lowest byte comes first.
  [[nodiscard]] std::size_t element_bytes() const;

  /// These throw InvalidArgument if an element has more than n bits.
  [[nodiscard]] GF2nArray operator()(const Polynomial& element) const;
  [[nodiscard]] GF2nArray operator()(const std::vector<Polynomial>& elements) const;
  [[nodiscard]] GF2nArray operator()(const std::vector<std::uint64_t>& elements) const;
  [[nodiscard]] GF2nArray operator()(std::initializer_list<Polynomial> elements) const;
  [[nodiscard]] GF2nArray from_hex(const std::vector<std::string>& elements) const;
  /// Elements of `element_bytes()` each, one after another.
  [[nodiscard]] GF2nArray from_bytes(ConstByteSpan packed) const;
  /// The same with no copy: the array shares the buffer, which starts on a multiple of 16 bytes.
  /// Unless elements fill their bytes, the check waits for the default stream.
  [[nodiscard]] GF2nArray from_buffer(const Buffer& packed) const;
  [[nodiscard]] GF2nArray zeros(std::size_t count) const;

  /// The remainders of polynomials of any degree: a list, or `width` bytes each, one after another.
  [[nodiscard]] GF2nArray reduce(const std::vector<Polynomial>& polynomials) const;
  [[nodiscard]] GF2nArray reduce(const Buffer& packed, std::size_t width) const;

  /// As the arrays' own operations, but into `out`, which may be an operand. They are queued on
  /// the stream, after all that the default stream has been given, else on that one.
  void add(const GF2nArray& a, const GF2nArray& b, const GF2nArray& out,
           const std::optional<Stream>& stream = {}) const;
  void multiply(const GF2nArray& a, const GF2nArray& b, const GF2nArray& out,
                const std::optional<Stream>& stream = {}) const;
  void square(const GF2nArray& a, const GF2nArray& out,
              const std::optional<Stream>& stream = {}) const;

  /// The same modulus on the same device. Arrays of equal fields mix.
  friend bool operator==(const GF2n& a, const GF2n& b);

  /// For the library's own use.
  explicit GF2n(std::shared_ptr<const ops::gf2n::Field> field);
  [[nodiscard]] const ops::gf2n::Field& implementation() const { return *field_; }

 private:
  std::shared_ptr<const ops::gf2n::Field> field_;
};

/// A handle to elements on a device; copies share them. Each operation makes a new array, on the
/// device's default stream. Of two operands, one may be a single element, which then goes with
/// each of the other's.
class GF2nArray {
 public:
  [[nodiscard]] const GF2n& field() const { return field_; }
  [[nodiscard]] std::size_t size() const;
  /// The packed elements. Whoever writes to it keeps the bits from n on zero.
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }

  /// A copy of some of the elements.
  [[nodiscard]] GF2nArray part(std::size_t first, std::size_t count) const;

  /// These wait for the default stream.
  [[nodiscard]] Polynomial at(std::size_t index) const;
  [[nodiscard]] std::vector<Polynomial> to_list() const;
  [[nodiscard]] std::vector<std::string> to_hex() const;
  [[nodiscard]] Bytes to_bytes() const;
  /// Equal fields, lengths and elements.
  friend bool operator==(const GF2nArray& a, const GF2nArray& b);

  friend GF2nArray operator+(const GF2nArray& a, const GF2nArray& b);
  friend GF2nArray operator-(const GF2nArray& a, const GF2nArray& b) { return a + b; }
  friend GF2nArray operator*(const GF2nArray& a, const GF2nArray& b);
  [[nodiscard]] GF2nArray square() const;

  /// These throw DivisionByZero, which names an element, if one has no inverse. x^0 is always 1.
  friend GF2nArray operator/(const GF2nArray& a, const GF2nArray& b);
  [[nodiscard]] GF2nArray inverse() const;
  [[nodiscard]] GF2nArray pow(const Exponent& exponent) const;

  /// Throws InvalidArgument in a ring whose modulus has a repeated factor.
  [[nodiscard]] GF2nArray sqrt() const;
  /// Elements that are each 0 or 1.
  [[nodiscard]] GF2nArray trace() const;
  /// One element: the sum of the products.
  [[nodiscard]] GF2nArray dot(const GF2nArray& other) const;
  /// Takes these as a polynomial's coefficients, the constant first, and gives its value at each
  /// point.
  [[nodiscard]] GF2nArray evaluate(const GF2nArray& points) const;

 private:
  friend class GF2n;
  GF2nArray(GF2n field, Buffer buffer);

  GF2n field_;
  Buffer buffer_;
};

}  // namespace kerngauge
