// A modulus, what follows from it, and arithmetic under it on the processor.
#pragma once

#include <memory>
#include <optional>

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

class Modulus {
 public:
  /// Its degree is at least 2. `irreducible` says that it is known to be so.
  explicit Modulus(Words polynomial, bool irreducible = false);

  [[nodiscard]] const Words& polynomial() const { return polynomial_; }
  [[nodiscard]] bool known_irreducible() const { return irreducible_; }
  [[nodiscard]] std::uint64_t degree() const { return degree_; }
  [[nodiscard]] std::uint64_t words() const { return words_for(degree_); }
  [[nodiscard]] std::uint64_t element_bytes() const { return element_bytes_for(degree_); }

  /// A sparse modulus is x^n + 1 and at most three more terms, none past x^(n/2). It is then its
  /// own reciprocal, and a few shifts reduce by it.
  [[nodiscard]] bool sparse() const { return sparse_; }
  /// The exponents of those terms, highest first.
  [[nodiscard]] const std::vector<std::uint64_t>& taps() const { return taps_; }

  /// The rest are computed at each call, and have an element's words.
  /// The modulus less x^n.
  [[nodiscard]] Words tail() const { return window(polynomial_, 0, degree_); }
  /// Barrett's x^2n / modulus, less x^n.
  [[nodiscard]] Words reciprocal() const;
  /// Bit i is the trace of x^i.
  [[nodiscard]] Words traces() const;
  /// Nothing if the modulus has a repeated factor.
  [[nodiscard]] std::optional<Words> root_of_x() const;

  /// The quotient of x^power by the modulus, for a power of at least n.
  [[nodiscard]] Words quotient_of_power(std::uint64_t power) const;

 private:
  Words polynomial_;
  bool irreducible_;
  std::uint64_t degree_;
  bool sparse_ = false;
  std::vector<std::uint64_t> taps_;
};

/// Multiplies elements. It holds the room for that, so each thread needs a copy of its own.
class Multiplier {
 public:
  explicit Multiplier(const Modulus& modulus);

  /// Each has an element's words. `out` may be an operand.
  void multiply(ConstWordSpan a, ConstWordSpan b, WordSpan out);
  void square(ConstWordSpan a, WordSpan out);

 private:
  /// Words that hold nothing between calls, so that neither a copy nor a new one writes them.
  class Room {
   public:
    explicit Room(std::size_t size)
        : words_(std::make_unique_for_overwrite<Word[]>(size)), size_(size) {}
    Room(const Room& other) : Room(other.size_) {}
    Room& operator=(const Room&) = delete;
    ~Room() = default;

    [[nodiscard]] WordSpan part(std::size_t first, std::size_t count) const {
      return {words_.get() + first, count};
    }

   private:
    std::unique_ptr<Word[]> words_;
    std::size_t size_;
  };

  [[nodiscard]] WordSpan whole_product() const { return room_.part(0, 2 * modulus_.words()); }
  void reduce(WordSpan out);

  const Modulus& modulus_;
  Words tail_, reciprocal_;
  Room room_;  ///< The product, the quotient and, for a dense modulus, another product.
};

}  // namespace kerngauge::ops::gf2n
