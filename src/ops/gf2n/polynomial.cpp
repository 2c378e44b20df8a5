#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <kerngauge/error.hpp>
#include <kerngauge/polynomial.hpp>

#include "ops/gf2n/host/words.hpp"
#include "system/text.hpp"

namespace kerngauge {

using namespace ops::gf2n;

Polynomial::Polynomial(std::uint64_t bits, bool negative) : words_(trimmed({bits})) {
  if (negative) {
    throw InvalidArgument(
        fmt::format("-{} is no polynomial; its bits must be a number from 0 up", -bits));
  }
}

Polynomial Polynomial::from_hex(std::string_view text) {
  std::string digits = system::lower_case(text);
  std::erase_if(digits, [](char c) { return std::isspace(c, std::locale::classic()); });
  if (digits.starts_with("0x")) digits.erase(0, 2);
  if (digits.empty() || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InvalidArgument(fmt::format("'{}{}' is not a hexadecimal number", text.substr(0, 40),
                                      text.size() > 40 ? "..." : ""));
  }
  Words words;
  for (std::size_t end = digits.size(), size = 0; end != 0; end -= size) {
    size = std::min<std::size_t>(end, 16);
    std::from_chars(digits.data() + end - size, digits.data() + end, words.emplace_back(), 16);
  }
  return from_words(std::move(words));
}

Polynomial Polynomial::from_bytes(ConstByteSpan bytes) { return from_words(words_of(bytes)); }

Polynomial Polynomial::from_words(std::vector<std::uint64_t> words) {
  Polynomial polynomial;
  polynomial.words_ = trimmed(std::move(words));
  return polynomial;
}

Polynomial Polynomial::from_exponents(const std::vector<std::uint64_t>& exponents) {
  if (!exponents.empty() && std::ranges::max(exponents) > UINT32_MAX) {
    throw InvalidArgument(
        fmt::format("the exponent {} is not under 2^32", std::ranges::max(exponents)));
  }
  Words words = sum_of_powers(exponents);
  if (term_count(words) != exponents.size()) throw InvalidArgument("an exponent comes twice");
  return from_words(std::move(words));
}

std::int64_t Polynomial::degree() const {
  return static_cast<std::int64_t>(bit_length(words_)) - 1;
}

std::string Polynomial::hex() const {
  if (words_.empty()) return "0";
  return fmt::format("{:x}{:016x}", words_.back(),
                     fmt::join(words_.rbegin() + 1, words_.rend(), ""));
}

Bytes Polynomial::bytes() const {
  const ConstByteSpan bytes = bytes_of(words_).first((bit_length(words_) + 7) / 8);
  return {bytes.begin(), bytes.end()};
}

std::string Polynomial::text() const {
  if (words_.empty()) return "0";
  if (const std::uint64_t count = term_count(words_); count > 9) {
    return fmt::format("x^{} + {} more terms", degree(), count - 1);
  }
  std::vector<std::string> terms;
  for (const std::uint64_t e : exponents_of(words_)) {
    terms.push_back(e == 0 ? "1" : e == 1 ? "x" : fmt::format("x^{}", e));
  }
  return fmt::to_string(fmt::join(terms.rbegin(), terms.rend(), " + "));
}

Exponent Exponent::from_hex(std::string_view text) {
  const std::string plain = system::trimmed(text);
  const bool negative = plain.starts_with('-');
  return {Polynomial::from_hex(plain.substr(negative ? 1 : 0)), negative};
}

}  // namespace kerngauge
