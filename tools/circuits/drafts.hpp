// First circuits for the annealer: right, random, and far from small.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "des_sboxes.hpp"
#include "ops/aes/field.hpp"
#include "supports.hpp"

namespace circuits {

/// Meets `demand` with one gate if it can, else by cases on the first of `selectors`.
template <unsigned Words>
unsigned expand(Network<Words>& net, const Demand<Words>& demand,
                std::span<const unsigned> selectors, Random& random) {
  std::optional<Fanins> in;
  const auto all = Bits<Words>::of([&](unsigned s) { return s < net.size; });
  Supports<Words>(net).each(demand, all, 3, [&](const Fanins& found, unsigned) { in = found; });
  if (!in) {
    const auto side = net.value[selectors[0]];
    const unsigned low = expand(net, demand.within(~side), selectors.subspan(1), random);
    const unsigned high = expand(net, demand.within(side), selectors.subspan(1), random);
    in = {selectors[0], low, high};
  }
  return net.add(net.fit(*in, demand, random));
}

inline Network<1> des_draft(unsigned box, Random& random) {
  Network<1> net;
  std::array<unsigned, 6> order{0, 1, 2, 3, 4, 5};
  std::ranges::shuffle(order, random);
  for (unsigned bit = 0; bit < 4; ++bit) {
    const auto want = Bits<1>::of([=](unsigned x) { return des_sbox(box, x) >> bit; });
    net.outputs.push_back(expand<1>(net, {want, ~want}, order, random));
  }
  for (auto& output : net.outputs) output = net.add({{output, output, output}, 0xf0});
  net.accumulates = true;
  return net;
}

/// A short list of signals whose XOR is `want` or its complement, by elimination in random orders.
inline Bits<4> summands(const Network<4>& net, const Bits<4>& want, Random& random) {
  struct Sum {
    Bits<4> value, terms;
  };
  std::vector<unsigned> order(net.size);
  std::iota(order.begin(), order.end(), 0);
  Bits<4> best = ~Bits<4>{};
  for (int attempt = 0; attempt < 200; ++attempt) {
    std::vector<Sum> basis{{~Bits<4>{}, {}}};
    const auto reduce = [&](Sum sum) {
      for (const Sum& b : basis) {
        if (sum.value.test(b.value.first())) sum = {sum.value ^ b.value, sum.terms ^ b.terms};
      }
      return sum;
    };
    std::ranges::shuffle(order, random);
    for (const unsigned s : order) {
      Sum sum{net.value[s], {}};
      sum.terms.set(s);
      if (sum = reduce(sum); sum.value.any()) basis.push_back(sum);
    }
    const Sum rest = reduce({want, {}});
    if (rest.value.any()) throw std::logic_error("the signal is no sum of the others");
    if (rest.terms.count() < best.count()) best = rest.terms;
  }
  return best;
}

inline unsigned add_sum(Network<4>& net, const Bits<4>& want, Random& random) {
  Bits<4> terms = summands(net, want, random);
  unsigned sum = terms.pop();
  while (terms.count() > 2) sum = net.add({{sum, terms.pop(), terms.pop()}, 0x96});
  Fanins last{sum, sum, sum};
  for (unsigned pin = 1; terms.any(); ++pin) last[pin] = terms.pop();
  return net.add(net.fit(last, {want, ~want}, random));
}

/// Inverts through the subfield GF(16): 1/x = x^16 / x^17. With x^16 written as a pair (a, b) over
/// GF(16), that takes three products there, and each is nine ANDs of linear forms (Karatsuba).
inline Network<4> aes_draft(bool inverse, Random& random) {
  namespace aes = kerngauge::aes;
  const auto& box = inverse ? aes::inverse_sbox : aes::sbox;
  const auto element = [&](unsigned x) {
    return inverse ? aes::inverse(box[x]) : static_cast<std::uint8_t>(x);
  };
  const auto generated = [](std::uint64_t exponent) { return aes::power(3, exponent % 255); };
  const auto form = [](std::uint8_t factor, auto subfield_value) {
    return Bits<4>::of([&](unsigned x) {
      const auto y = aes::multiply(factor, subfield_value(x));
      return y ^ aes::power(y, 2) ^ aes::power(y, 4) ^ aes::power(y, 8);
    });
  };
  const auto coordinate = [&](std::uint8_t axis) {
    return [=](unsigned x) -> std::uint8_t {
      const auto y = aes::multiply(axis, element(x));
      return y ^ aes::power(y, 16);
    };
  };
  const auto norm = [&](unsigned x) { return aes::power(element(x), 17); };
  const auto scale = generated(17 * (random() % 15));
  const auto reciprocal = [&](unsigned x) { return aes::multiply(scale, aes::inverse(norm(x))); };

  std::array<unsigned, 5> cosets{0, 1, 2, 3, 4};
  std::ranges::shuffle(cosets, random);
  std::array<std::uint8_t, 9> factors{};
  for (unsigned i = 0; i < 9; ++i) factors[i] = generated(17 * cosets[i / 3] + 85 * (i % 3));
  const auto first_axis = random() % 255;
  const auto second_axis = first_axis + 1 + random() % 16 + 17 * (random() % 15);

  Network<4> net;
  const auto add_and = [&](unsigned p, unsigned q) { net.add({{p, q, q}, 0xc0}); };
  std::array<unsigned, 9> a{};
  std::array<unsigned, 9> b{};
  for (unsigned i = 0; i < 9; ++i) {
    a[i] = add_sum(net, form(factors[i], coordinate(generated(first_axis))), random);
    b[i] = add_sum(net, form(factors[i], coordinate(generated(second_axis))), random);
    add_and(a[i], b[i]);
  }
  std::array<unsigned, 4> norm_bits{};
  for (unsigned i = 0; i < 4; ++i) {
    norm_bits[i] = add_sum(net, form(factors[i + i / 2], norm), random);
  }
  for (unsigned i = 0; i < 9; ++i) {
    const auto want = form(factors[i], reciprocal);
    const unsigned r = expand<4>(net, {want, ~want}, norm_bits, random);
    add_and(r, a[i]);
    add_and(r, b[i]);
  }
  for (unsigned bit = 0; bit < 8; ++bit) {
    const auto want = Bits<4>::of([&](unsigned x) { return box[x] >> bit; });
    net.outputs.push_back(add_sum(net, want, random));
  }
  return net;
}

}  // namespace circuits
