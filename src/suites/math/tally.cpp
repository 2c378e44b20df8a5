#include "suites/math/tally.hpp"

#include "results/results.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::math {

void Tally::add(const Call& call, const Outcome& outcome) {
  ++inputs;
  if (outcome.kind == Outcome::Kind::measured) {
    ulp.take({outcome.ulp, call});
    absolute.take({outcome.absolute, call});
    ulp_sum += outcome.ulp;
    ++measured;
    correctly_rounded += outcome.correctly_rounded ? 1 : 0;
  }
  if (outcome.over_bound) {
    offence.take({outcome.ulp, call});
    ++over_bound;
  }
  flushed += outcome.kind == Outcome::Kind::flushed ? 1 : 0;
  lost += outcome.kind == Outcome::Kind::lost ? 1 : 0;
  unbounded += outcome.bounded ? 0 : 1;
}

void Tally::add(const Tally& other) {
  ulp.take(other.ulp);
  absolute.take(other.absolute);
  offence.take(other.offence);
  ulp_sum += other.ulp_sum;
  inputs += other.inputs;
  measured += other.measured;
  correctly_rounded += other.correctly_rounded;
  flushed += other.flushed;
  lost += other.lost;
  unbounded += other.unbounded;
  over_bound += other.over_bound;
}

std::vector<Outcome> outcomes_of(const Judge& judge, std::span<const Call> calls) {
  std::vector<Outcome> outcomes(calls.size());
  system::in_parallel(calls.size(), 64, [&](std::uint64_t first, std::uint64_t count) {
    std::ranges::transform(calls.subspan(first, count), &outcomes[first], judge);
  });
  return outcomes;
}

Findings::Findings(const Judge& judge)
    : judge_(judge), by_binade_(judge.format.binade(judge.format.all_ones()) + 1) {}

Tally Findings::add(std::span<const Call> calls) {
  Tally own;
  const std::vector<Outcome> outcomes = outcomes_of(judge_, calls);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Call& call = calls[i];
    own.add(call, outcomes[i]);
    if (outcomes[i].kind == Outcome::Kind::measured) {
      auto& worst = by_binade_[judge_.format.binade(call.arguments[0])];
      worst = std::max(worst.value_or(0), outcomes[i].ulp);
    }
    if (outcomes[i].over_bound && offenders_.size() < results::Check::most_mismatches &&
        std::ranges::count(offenders_, call.arguments, &Call::arguments) == 0) {
      offenders_.push_back(call);
    }
  }
  tally_.add(own);
  return own;
}

}  // namespace kerngauge::suites::math
