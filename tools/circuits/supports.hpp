// Finds the sets of up to three signals from which one gate can meet a demand.
//
// Such a set must tell every input that is due one from every input that is due zero. Any one pair
// of them therefore names the candidates for the next member: the signals that differ on it.
#pragma once

#include <algorithm>
#include <array>

#include "network.hpp"

namespace circuits {

template <unsigned Words>
class Supports {
 public:
  using Row = Bits<Words>;

  explicit Supports(const Network<Words>& network) : network_(network) { refresh(); }

  /// Call after the network has changed.
  void refresh() { transpose(network_.value, network_.size, signals_at_); }

  /// Calls `found(fanins, count)` for each support. A short one repeats its last member.
  void each(const Demand<Words>& demand, Row allowed, unsigned most, auto found) const {
    if (!demand.mixed()) return found(Fanins{}, 1U);
    for (Row firsts = allowed & separators(demand); firsts.any();) {
      const unsigned a = firsts.pop();
      allowed = without(allowed, a);
      const std::array halves{demand.within(network_.value[a]), demand.within(~network_.value[a])};
      const auto mixed = std::ranges::find_if(halves, &Demand<Words>::mixed);
      if (mixed == halves.end()) {
        found(Fanins{a, a, a}, 1U);
        continue;
      }
      Row rest = allowed;
      for (Row seconds = rest & separators(*mixed); seconds.any();) {
        const unsigned b = seconds.pop();
        rest = without(rest, b);
        Row thirds = rest;
        if (!narrow(halves, network_.value[b], thirds)) {
          found(Fanins{a, b, b}, 2U);
        } else if (most == 3) {
          while (thirds.any()) found(Fanins{a, b, thirds.pop()}, 3U);
        }
      }
    }
  }

 private:
  static Row without(const Row& set, unsigned member) {
    Row one;
    one.set(member);
    return set & ~one;
  }

  [[nodiscard]] Row separators(const Demand<Words>& demand) const {
    return signals_at_[demand.on.first()] ^ signals_at_[demand.off.first()];
  }

  /// Keeps the candidates that settle every quarter; false if all four are settled already.
  bool narrow(const std::array<Demand<Words>, 2>& halves, const Row& by, Row& candidates) const {
    bool needed = false;
    for (unsigned i = 0; i < 4; ++i) {
      auto part = halves[i / 2].within(by.flipped_if(i % 2 != 0));
      if (!part.mixed()) continue;
      needed = true;
      const Row at_one = signals_at_[part.on.pop()];
      while (part.off.any() && candidates.any()) {
        candidates = candidates & (at_one ^ signals_at_[part.off.pop()]);
      }
      while (part.on.any() && candidates.any()) {
        candidates = candidates & ~(at_one ^ signals_at_[part.on.pop()]);
      }
      if (!candidates.any()) break;
    }
    return needed;
  }

  const Network<Words>& network_;
  std::array<Row, Row::size> signals_at_{};  ///< For each input, the signals that are one.
};

}  // namespace circuits
