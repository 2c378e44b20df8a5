// Shrinks a circuit by simulated annealing. A move rebuilds one gate from other signals, and may
// change its value wherever no output would notice. Gates that lose their last reader drop out.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "supports.hpp"

namespace circuits {

template <unsigned Words>
class Annealer {
 public:
  using Row = Bits<Words>;

  Annealer(const Network<Words>& start, Random& random) : net_(start), random_(random) {
    changed();
  }

  /// The smallest circuit seen while the odds of accepting one more gate fall from `hot` to `cold`.
  Network<Words> run(std::uint64_t moves, double hot, double cold) {
    Network<Words> best = net_;
    for (std::uint64_t move = 0; move < moves; ++move) {
      odds_ = hot + (cold - hot) * static_cast<double>(move) / static_cast<double>(moves);
      step();
      if (net_.gates() < best.gates()) best = net_;
    }
    return best;
  }

 private:
  static constexpr unsigned inputs = Network<Words>::inputs;

  /// What a gate must compute, what it may read, and what stays whatever it reads.
  struct Site {
    Demand<Words> demand;
    Row allowed, kept;
  };
  struct Choice {
    Fanins in;
    unsigned count;
  };

  unsigned below(unsigned n) { return static_cast<unsigned>(random_() % n); }
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  [[nodiscard]] bool is_output(unsigned g) const { return std::ranges::count(net_.outputs, g) > 0; }

  void changed() {
    net_.tidy();
    supports_.refresh();
    for (unsigned g = inputs; g < net_.size; ++g) {
      cone_[g] = cone_of(net_.gate[g].in);
      cone_[g].set(g);
    }
  }

  [[nodiscard]] Row cone_of(const Fanins& in) const {
    return cone_[in[0]] | cone_[in[1]] | cone_[in[2]];
  }

  [[nodiscard]] Site site(unsigned g) const {
    Site site;
    auto flipped = net_.value;
    flipped[g] = ~flipped[g];
    for (unsigned s = 0; s < net_.size; ++s) {
      if (!cone_[s].test(g)) {
        if (!(net_.accumulates && is_output(s))) site.allowed.set(s);
      } else if (s != g) {
        flipped[s] = Network<Words>::evaluate(net_.gate[s], flipped);
      }
    }
    Row care;
    for (const unsigned output : net_.outputs) {
      care = care | (flipped[output] ^ net_.value[output]);
      site.kept.set(output);
    }
    for (unsigned s = net_.size; s-- > inputs;) {
      if (s == g || !site.kept.test(s)) continue;
      for (const unsigned in : net_.gate[s].in) site.kept.set(in);
    }
    site.demand = {net_.value[g] & care, ~net_.value[g] & care};
    return site;
  }

  /// A support drawn by how few gates it keeps alive. Short ones leave room to absorb a neighbour.
  std::optional<Choice> choose(const Site& site, unsigned most) {
    std::optional<Choice> choice;
    double total = 0;
    supports_.each(site.demand, site.allowed, most, [&](const Fanins& in, unsigned count) {
      double weight = count == 3 ? 1 : count == 2 ? 4 : 4 / odds_;
      for (unsigned n = (cone_of(in) & ~site.kept).count(); n > 0; --n) weight *= odds_;
      total += weight;
      if (uniform() * total <= weight) choice = {in, count};
    });
    return choice;
  }

  void step() {
    const unsigned g = inputs + below(net_.gates());
    const unsigned most = net_.accumulates && is_output(g) ? 2 : 3;
    const Site here = site(g);
    if (below(2) == 0 ? rewire(g, here, most) : split(g, here, most)) changed();
  }

  bool rewire(unsigned g, const Site& here, unsigned most) {
    const auto choice = choose(here, most);
    if (!choice) return false;
    const Gate old = net_.gate[g];
    net_.gate[g] = net_.fit(choice->in, here.demand, random_);
    if (choice->count == 1 && !is_output(g)) {
      bypass(g);
      return true;
    }
    return !std::ranges::is_permutation(old.in, choice->in) ||
           Network<Words>::evaluate(net_.gate[g], net_.value) != net_.value[g];
  }

  /// Folds a gate of one input into the tables of its readers.
  void bypass(unsigned g) {
    const Gate wire = net_.gate[g];
    for (unsigned s = g + 1; s < net_.size; ++s) {
      Gate& reader = net_.gate[s];
      for (unsigned pin = 0; pin < 3; ++pin) {
        if (reader.in[pin] != g) continue;
        const unsigned bit = 4U >> pin;
        unsigned table = 0;
        for (unsigned i = 0; i < 8; ++i) {
          const bool one = ((wire.table >> ((i & bit) != 0 ? 7 : 0)) & 1) != 0;
          table |= ((reader.table >> (one ? i | bit : i & ~bit)) & 1) << i;
        }
        reader.in[pin] = wire.in[0];
        reader.table = table;
      }
    }
  }

  /// Mostly a signal one or two steps behind `g`, where a useful one is likeliest.
  unsigned neighbour(unsigned g, Row allowed) {
    if (below(4) == 0) {
      for (unsigned skip = below(allowed.count()); skip > 0; --skip) allowed.pop();
      return allowed.first();
    }
    const unsigned near = net_.gate[g].in[below(3)];
    return near >= inputs && below(2) == 0 ? net_.gate[near].in[below(3)] : near;
  }

  /// Rebuilds `g` from two neighbours and a new gate: the only move that can add one.
  bool split(unsigned g, const Site& here, unsigned most) {
    if (net_.size == Row::size) return false;
    const unsigned a = neighbour(g, here.allowed);
    const unsigned b = most == 3 ? neighbour(g, here.allowed) : a;
    Site inner{{}, here.allowed, here.kept | cone_[a] | cone_[b]};
    for (unsigned i = 0; i < 4; ++i) {
      auto part = here.demand.within(net_.value[a].flipped_if((i & 1) != 0) &
                                     net_.value[b].flipped_if((i & 2) != 0));
      if (!part.mixed()) continue;
      if (below(2) == 0) std::swap(part.on, part.off);
      inner.demand = {inner.demand.on | part.on, inner.demand.off | part.off};
    }
    const auto choice = choose(inner, 3);
    if (!choice || choice->count == 1) return false;
    const auto growth = 1.0 + (cone_of({a, b, b}) & ~here.kept).count() +
                        (cone_of(choice->in) & ~inner.kept).count() -
                        (cone_of(net_.gate[g].in) & ~here.kept).count();
    if (uniform() > std::pow(odds_, growth)) return false;
    const unsigned added = net_.add(net_.fit(choice->in, inner.demand, random_));
    net_.gate[g] = net_.fit({a, most == 3 ? b : added, added}, here.demand, random_);
    return true;
  }

  Network<Words> net_;
  Random& random_;
  Supports<Words> supports_{net_};
  std::array<Row, Row::size> cone_{};  ///< The gates that each signal depends on, itself included.
  double odds_ = 1;
};

}  // namespace circuits
