#include <openssl/bn.h>

#include <kerngauge/error.hpp>
#include <memory>

#include "ops/openssl.hpp"
#include "suites/gf2n/peer.hpp"

namespace kerngauge::suites::gf2n {
namespace {

/// Its products are by the schoolbook alone, and its inverse is for the sizes of curves.
constexpr std::uint64_t most_degree = 1U << 14;
constexpr std::uint64_t most_inverted_degree = 571;

using Number = std::shared_ptr<BIGNUM>;
using Numbers = std::vector<Number>;

void check(int status) {
  if (status == 0) throw Error("OpenSSL's BN_GF2m failed");
}

Numbers numbers_in(ConstByteSpan packed, std::size_t each) {
  Numbers numbers;
  for (; !packed.empty(); packed = packed.subspan(each)) {
    numbers.emplace_back(BN_lebin2bn(packed.data(), static_cast<int>(each), nullptr), BN_free);
  }
  return numbers;
}

Number number_of(ops::gf2n::ConstWordSpan words) {
  return numbers_in(ops::gf2n::bytes_of(words), words.size_bytes())[0];
}

class OpensslArithmetic {
 public:
  explicit OpensslArithmetic(const Task& task)
      : operation_(task.operation),
        steps_(task.steps),
        together_(task.together),
        coefficients_(numbers_in(task.coefficients, task.modulus.element_bytes())),
        exponent_(number_of({&task.steps, 1})),
        modulus_(number_of(task.modulus.polynomial())) {
    const auto exponents = ops::gf2n::exponents_of(task.modulus.polynomial());
    terms_.assign(exponents.rbegin(), exponents.rend());
    terms_.push_back(-1);
  }

  void run(const Numbers& a, const Numbers& b, const Numbers& out, BN_CTX* context) const {
    if (together_) {
      return invert_together(
          a, out,
          [&](auto& to, auto& x, auto& y) { multiply(to.get(), x.get(), y.get(), context); },
          [&](auto& to, auto& x) { apply(x.get(), nullptr, to.get(), context); });
    }
    for (std::size_t i = 0; i < a.size(); ++i)
      apply(a[i].get(), (b.empty() ? a : b)[i].get(), out[i].get(), context);
  }

 private:
  void multiply(BIGNUM* out, const BIGNUM* a, const BIGNUM* b, BN_CTX* context) const {
    check(BN_GF2m_mod_mul_arr(out, a, b, terms_.data(), context));
  }

  void apply(const BIGNUM* a, const BIGNUM* b, BIGNUM* out, BN_CTX* context) const {
    switch (operation_) {
      case Operation::add:
        return check(BN_GF2m_add(out, a, b));
      case Operation::square:
        return check(BN_GF2m_mod_sqr_arr(out, a, terms_.data(), context));
      case Operation::pow:
        return check(BN_GF2m_mod_exp_arr(out, a, exponent_.get(), terms_.data(), context));
      case Operation::inverse:
        return check(BN_GF2m_mod_inv(out, a, modulus_.get(), context));
      case Operation::horner:
        for (std::uint64_t i = steps_; i-- != 0;) {
          multiply(out, i + 1 == steps_ ? coefficients_.back().get() : out, a, context);
          check(BN_GF2m_add(out, out, coefficients_[i].get()));
        }
        return;
      default:
        for (std::uint64_t i = 0; i < steps_; ++i) multiply(out, i == 0 ? a : out, b, context);
    }
  }

  Operation operation_;
  std::uint64_t steps_;
  bool together_;
  Numbers coefficients_;
  Number exponent_, modulus_;
  std::vector<int> terms_;
};

}  // namespace

std::optional<Peer> openssl_peer(const Task& task) {
  const ops::gf2n::Modulus& modulus = task.modulus;
  const bool able = task.operation == Operation::inverse
                        ? modulus.known_irreducible() && modulus.degree() <= most_inverted_degree
                        : task.operation == Operation::add ||
                              (modulus.sparse() && modulus.degree() <= most_degree);
  if (!able) return std::nullopt;
  const auto arithmetic = std::make_shared<const OpensslArithmetic>(task);
  const std::size_t each = modulus.element_bytes();
  const auto load = [=](ConstByteSpan a, ConstByteSpan b) -> PeerBatch {
    const Numbers out = numbers_in(a, each);
    const std::shared_ptr<BN_CTX> context(BN_CTX_new(), BN_CTX_free);
    return {[=, x = numbers_in(a, each), y = numbers_in(b, each)] {
              arithmetic->run(x, y, out, context.get());
            },
            [=](ByteSpan packed) {
              for (std::size_t i = 0; i < out.size(); ++i) {
                BN_bn2lebinpad(out[i].get(), &packed[i * each], static_cast<int>(each));
              }
            }};
  };
  return Peer{ops::openssl::version(), load};
}

}  // namespace kerngauge::suites::gf2n
