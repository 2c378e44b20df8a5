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

Numbers unpacked(ConstByteSpan packed, std::size_t each) {
  Numbers numbers;
  for (; !packed.empty(); packed = packed.subspan(each)) {
    numbers.emplace_back(BN_lebin2bn(packed.data(), static_cast<int>(each), nullptr), BN_free);
  }
  return numbers;
}

Number number_of(ops::gf2n::ConstWordSpan words) {
  return unpacked(ops::gf2n::bytes_of(words), words.size_bytes())[0];
}

class Arithmetic {
 public:
  explicit Arithmetic(const Task& task)
      : operation_(task.operation),
        steps_(task.steps),
        coefficients_(unpacked(task.coefficients, task.modulus.element_bytes())),
        exponent_(number_of({&task.steps, 1})),
        modulus_(number_of(task.modulus.polynomial())) {
    const auto exponents = ops::gf2n::exponents_of(task.modulus.polynomial());
    terms_.assign(exponents.rbegin(), exponents.rend());
    terms_.push_back(-1);
  }

  bool apply(const BIGNUM* a, const BIGNUM* b, BIGNUM* out, BN_CTX* context) const {
    int fine = 1;
    switch (operation_) {
      case Operation::add:
        return BN_GF2m_add(out, a, b) != 0;
      case Operation::square:
        return BN_GF2m_mod_sqr_arr(out, a, terms_.data(), context) != 0;
      case Operation::pow:
        return BN_GF2m_mod_exp_arr(out, a, exponent_.get(), terms_.data(), context) != 0;
      case Operation::inverse:
        return BN_GF2m_mod_inv(out, a, modulus_.get(), context) != 0;
      case Operation::horner:
        BN_copy(out, coefficients_.back().get());
        for (std::uint64_t i = steps_; i-- != 0;) {
          fine &= BN_GF2m_mod_mul_arr(out, out, a, terms_.data(), context);
          fine &= BN_GF2m_add(out, out, coefficients_[i].get());
        }
        break;
      default:
        for (std::uint64_t i = 0; i < steps_; ++i) {
          fine &= BN_GF2m_mod_mul_arr(out, i == 0 ? a : out, b, terms_.data(), context);
        }
    }
    return fine != 0;
  }

 private:
  Operation operation_;
  std::uint64_t steps_;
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
  const auto arithmetic = std::make_shared<const Arithmetic>(task);
  const std::size_t each = modulus.element_bytes();
  const auto load = [=](ConstByteSpan a, ConstByteSpan b) -> PeerBatch {
    const Numbers out = unpacked(a, each);
    const std::shared_ptr<BN_CTX> context(BN_CTX_new(), BN_CTX_free);
    return {[=, x = unpacked(a, each), y = unpacked(b, each)] {
              for (std::size_t i = 0; i < x.size(); ++i) {
                if (arithmetic->apply(x[i].get(), (y.empty() ? x : y)[i].get(), out[i].get(),
                                      context.get()))
                  continue;
                throw Error("OpenSSL's BN_GF2m failed");
              }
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
