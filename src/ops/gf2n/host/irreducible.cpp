#include "ops/gf2n/host/irreducible.hpp"

#include <algorithm>

#include "ops/gf2n/host/euclid.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// Factors of degree d divide x^(2^d - 1) + 1, and a sparse polynomial is quickly taken modulo
/// that. Up to the size where this costs more than it saves, it settles four candidates in five.
bool has_small_factor(const Modulus& modulus) {
  const auto exponents = exponents_of(modulus.polynomial());
  const std::uint64_t end = std::min<std::uint64_t>(modulus.degree() / 2, 4096);
  for (std::uint64_t period = 3; period < end; period = 2 * period + 1) {
    auto rest = exponents;
    for (std::uint64_t& exponent : rest) exponent %= period;
    if (!inverse_modulo(sum_of_powers(rest), sum_of_powers(std::array{period, 0UL}))) return true;
  }
  return false;
}

/// Swan's theorem: whether x^n + x^k + 1 is a square, or has an even number of factors.
bool swan_rules_out(std::uint64_t n, std::uint64_t k) {
  if (n % 2 == 0) return k % 2 == 0 || (n != 2 * k && n * k / 2 % 4 <= 1);
  if (k % 2 == 1) k = n - k;
  return (n % 8 == 3 || n % 8 == 5) != (2 * n % k == 0);
}

/// All that might be irreducible, in order.
class Candidates {
 public:
  explicit Candidates(std::uint64_t degree) : degree_(degree) {}

  Taps next() {
    auto& [high, middle, low] = last_;
    if (middle == 0) {
      // A trinomial's mirror image is irreducible if it is, so half of them are enough.
      while (++high <= degree_ / 2) {
        if (!swan_rules_out(degree_, high)) return last_;
      }
      last_ = {3, 2, 1};
    } else if (++low == middle) {
      last_ = middle + 1 < high ? Taps{high, middle + 1, 1} : Taps{high + 1, 2, 1};
    }
    return last_;
  }

 private:
  std::uint64_t degree_;
  Taps last_{};
};

}  // namespace

bool is_plainly_reducible(const Modulus& modulus) {
  const Words& polynomial = modulus.polynomial();
  const std::uint64_t terms = term_count(polynomial);
  return !bit(polynomial, 0) || terms % 2 == 0 || bit_length(every_other_bit(polynomial, 1)) == 0 ||
         (terms < 1000 && has_small_factor(modulus));
}

// Rabin's test.
bool is_irreducible(const Modulus& modulus) {
  const std::uint64_t n = modulus.degree();
  const Words x = window(Words{2}, 0, n);
  Multiplier multiplier(modulus);
  Words power = x;
  std::vector<Words> subfields;
  for (std::uint64_t i = 1; i <= n; ++i) {
    multiplier.square(power, power);
    if (n % i == 0 && is_prime(n / i)) subfields.push_back(sum(power, x));
  }
  return power == x && std::ranges::all_of(subfields, [&](const Words& subfield) {
           return inverse_modulo(subfield, modulus.polynomial()).has_value();
         });
}

Words polynomial_with(std::uint64_t degree, const Taps& taps) {
  // A trinomial's two zeros cancel.
  return sum_of_powers(std::array<std::uint64_t, 5>{degree, taps[0], taps[1], taps[2], 0});
}

Taps search_modulus(std::uint64_t degree) {
  const std::size_t at_once = std::size_t{16} * system::thread_count();
  for (Candidates candidates(degree);;) {
    std::vector<Taps> batch(at_once);
    for (Taps& taps : batch) taps = candidates.next();
    std::vector<char> irreducible(at_once);
    system::in_parallel(at_once, 1, [&](std::uint64_t i, std::uint64_t /*one*/) {
      if (batch[i][0] >= degree) return;
      const Modulus modulus(polynomial_with(degree, batch[i]));
      irreducible[i] = static_cast<char>(!is_plainly_reducible(modulus) && is_irreducible(modulus));
    });
    const auto first = std::ranges::find(irreducible, 1);
    if (first != irreducible.end())
      return batch[static_cast<std::size_t>(first - irreducible.begin())];
  }
}

}  // namespace kerngauge::ops::gf2n
