// A circuit of three-input gates, with the truth table of every signal.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <vector>

#include "bits.hpp"

namespace circuits {

using Random = std::mt19937_64;
using Fanins = std::array<unsigned, 3>;

/// Bit 4a + 2b + c of `table` is the output for inputs (a, b, c), as in PTX's lop3.
struct Gate {
  Fanins in{};
  unsigned table = 0;
};

/// A partial function: the inputs for which it must be one, and those for which it must be zero.
template <unsigned Words>
struct Demand {
  Bits<Words> on, off;

  [[nodiscard]] Demand within(const Bits<Words>& cell) const { return {on & cell, off & cell}; }
  [[nodiscard]] bool mixed() const { return on.any() && off.any(); }
};

/// Signals are numbered in an order in which they can be computed, the inputs first.
template <unsigned Words>
class Network {
 public:
  using Row = Bits<Words>;
  static constexpr unsigned inputs = std::bit_width(Row::size) - 1;

  std::array<Gate, Row::size> gate{};
  std::array<Row, Row::size> value{};
  std::vector<unsigned> outputs;
  unsigned size = inputs;
  /// Each output is XORed into a word by its last gate, which so has only two free inputs.
  bool accumulates = false;

  Network() {
    for (unsigned i = 0; i < inputs; ++i) value[i] = Row::of([i](unsigned x) { return x >> i; });
  }

  [[nodiscard]] unsigned gates() const { return size - inputs; }

  static Row evaluate(const Gate& g, const std::array<Row, Row::size>& values) {
    const auto pick = [](const Row& s, const Row& zero, const Row& one) {
      return zero ^ (s & (zero ^ one));
    };
    const auto leaf = [&](unsigned i) {
      return pick(values[g.in[2]], Row{}.flipped_if(((g.table >> i) & 1) != 0),
                  Row{}.flipped_if(((g.table >> i) & 2) != 0));
    };
    const Row& b = values[g.in[1]];
    return pick(values[g.in[0]], pick(b, leaf(0), leaf(2)), pick(b, leaf(4), leaf(6)));
  }

  unsigned add(const Gate& g) {
    if (size == Row::size) throw std::length_error("the circuit has too many gates");
    gate[size] = g;
    value[size] = evaluate(g, value);
    return size++;
  }

  /// The gate on `in` that meets `demand`. Entries that the demand leaves open are random.
  Gate fit(const Fanins& in, const Demand<Words>& demand, Random& random) const {
    Gate g{in, static_cast<unsigned>(random() & 0xff)};
    for (unsigned i = 0; i < 8; ++i) {
      const auto part = demand.within(value[in[0]].flipped_if((i & 4) == 0) &
                                      value[in[1]].flipped_if((i & 2) == 0) &
                                      value[in[2]].flipped_if((i & 1) == 0));
      if (part.on.any()) g.table |= 1U << i;
      if (part.off.any()) g.table &= ~(1U << i);
    }
    return g;
  }

  /// Drops the gates that no output needs, and puts the rest in order again after a rewiring.
  void tidy() {
    const auto old = gate;
    std::array<unsigned, Row::size> renamed{};
    size = inputs;
    const auto visit = [&](auto& self, unsigned signal) -> unsigned {
      if (signal < inputs) return signal;
      if (renamed[signal] == 0) {
        Gate g = old[signal];
        for (auto& in : g.in) in = self(self, in);
        renamed[signal] = add(g);
      }
      return renamed[signal];
    };
    for (auto& output : outputs) output = visit(visit, output);
  }
};

}  // namespace circuits
