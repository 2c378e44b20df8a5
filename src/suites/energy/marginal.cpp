#include "suites/energy/marginal.hpp"

#include "measure/energy/estimates.hpp"
#include "suites/axes.hpp"

namespace kerngauge::suites {
namespace {

using measure::energy::Load;
using measure::energy::Pair;
using measure::energy::Session;
using measure::energy::Stretch;

// In the meter's ticks.
constexpr int length = 2;
constexpr int swing = 10;

constexpr std::size_t fewest_rounds = 4;
constexpr std::size_t most_rounds = 10;
/// More rounds are taken while their own scatter leaves more doubt than this.
constexpr double wanted_uncertainty = 0.014;

Pair by_turns(Pair pair, const Load& more, const Load& fewer, Session& session,
              const results::Estimate& base_watts) {
  std::vector<std::array<Stretch, 2>> rounds;
  // Two doses draw nearly the same, so a change from one to the other shows at once.
  const int settling = pair.fewer_is_empty ? 2 : 1;
  const auto is_known = [&] {
    const auto scatter = marginal(pair, {base_watts.value, base_watts.value, base_watts.value});
    return scatter.high - scatter.value <= wanted_uncertainty * scatter.value;
  };
  while (rounds.size() < fewest_rounds || (rounds.size() < most_rounds && !is_known())) {
    session.share_done = static_cast<double>(rounds.size()) / most_rounds;
    // As A B B A, so that warming cancels, and half of the windows need no settling.
    const auto more_early = session.run(more, rounds.empty() ? -length : 0, length);
    const auto fewer_early = session.run(fewer, settling, length);
    const auto fewer_late = session.run(fewer, 0, length);
    rounds.insert(rounds.end(),
                  {{more_early, fewer_early}, {session.run(more, settling, length), fewer_late}});
    const measure::energy::Trace trace = session.trace();
    pair.rounds.clear();
    for (const auto& [of_more, of_fewer] : rounds)
      pair.rounds.emplace_back(trace.window(of_more), trace.window(of_fewer));
  }
  return pair;
}

/// At the cap the clock swings about once a second. Short turns would fall in step with that, and
/// give one launch the high voltages and the other the low. So each window spans a whole swing.
Pair by_whole_swings(Pair pair, const Load& more, const Load& fewer, Session& session) {
  constexpr std::size_t swings = 3;
  // The first swing is much the widest, and is left out.
  const int usable = std::min(session.ticks_so_far() - swing, 2 * swing);
  const Stretch whole = session.run(more, -usable, swings * swing);
  const Stretch of_fewer = session.run(fewer, 0, swing);
  const measure::energy::Trace trace = session.trace();
  const auto edge = [&](std::size_t i) {
    return whole.first + (whole.last - whole.first) * i / swings;
  };
  for (std::size_t i = 0; i < swings; ++i)
    pair.rounds.emplace_back(trace.window({edge(i), edge(i + 1)}), trace.window(of_fewer));
  return pair;
}

}  // namespace

Params Dosed::lighter(const Params& params) const {
  if (dose == nullptr) return with(params, loop_alone_param, 1);
  const std::uint64_t step = std::ranges::find(subject.axes, dose, &Axis::name)->step;
  return with(params, dose, round_up(divide_up(results::number(params, dose), 4), step));
}

results::Estimate marginal_of(const Dosed& dosed, const Load& more, const Load& fewer,
                              Session& session, const results::Estimate& base_watts) {
  const Pair pair{
      .more = more.amount, .fewer = fewer.amount, .fewer_is_empty = dosed.dose == nullptr};
  const Stretch recent = session.run(more, -swing / 2, swing / 2);
  const measure::energy::Window window = session.trace().window(recent);
  const std::optional<double> cap_watts = session.meter().sensor().power_cap_watts;
  if (!is_capped(window, cap_watts))
    return marginal(by_turns(pair, more, fewer, session, base_watts), base_watts);
  // The driver lowers the clock for tensor cores even on zeros, but that far under the cap it does
  // not swing.
  const bool swings = window.watts > cap_watts.value_or(0) / 2;
  return marginal_at_cap(swings ? by_whole_swings(pair, more, fewer, session)
                                : by_turns(pair, more, fewer, session, base_watts),
                         base_watts);
}

}  // namespace kerngauge::suites
