#include "suites/math/accuracy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kerngauge/error.hpp>

#include "suites/math/sweep.hpp"

namespace kerngauge::suites::math {
namespace {

using Method = Coverage::Method;

constexpr std::uint64_t samples_at_once = 1U << 16;
constexpr std::uint64_t samples_beside_a_sweep = 1U << 12;
/// So that each input of a tiny range meets many neighbours in a vector.
constexpr std::size_t fewest_tries = 1024;

std::vector<std::string> texts_of(const Judge& judge, const Arguments& arguments) {
  std::vector<std::string> texts;
  for (const Bits bits : std::span(arguments).first(judge.function->arity()))
    texts.push_back(hex_text(judge.format.value(bits)));
  return texts;
}

results::Mismatch mismatch_of(const Judge& judge, const Call& call, std::size_t index) {
  return {static_cast<std::int64_t>(index),
          fmt::to_string(fmt::join(texts_of(judge, call.arguments), "/")),
          hex_text(judge.exact(call.arguments).rounded), hex_text(judge.format.value(call.result))};
}

/// A pair belongs to the first of these that either argument is.
std::size_t kind_of(const Judge& judge, const Arguments& arguments) {
  std::size_t kind = 3;
  for (const Bits bits : std::span(arguments).first(judge.function->arity())) {
    const double value = judge.format.value(bits);
    kind = std::min<std::size_t>(kind, std::isnan(value)                ? 0
                                       : std::isinf(value)              ? 1
                                       : judge.format.is_denormal(bits) ? 2
                                                                        : 3);
  }
  return kind;
}

/// They decide the verdict only where the range holds them, as hard inputs.
void add_specials(const Judge& judge, const Range& range, std::span<const Call> calls,
                  Survey& found) {
  auto& specials = found.accuracy.specials;
  specials = {{"nan"}, {"infinity"}, {"denormal"}, {"zero"}};
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Outcome outcome = judge(calls[i]);
    results::Special& special = specials[kind_of(judge, calls[i].arguments)];
    ++special.inputs;
    if (!outcome.over_bound && !outcome.flipped_zero && outcome.kind != Outcome::Kind::lost &&
        outcome.kind != Outcome::Kind::flushed) {
      continue;
    }
    const results::Mismatch example = mismatch_of(judge, calls[i], i);
    if (++special.differ == 1) special.example = example;
    if (outcome.over_bound && !range.holds(judge.format, calls[i].arguments) &&
        found.warnings.empty()) {
      found.warnings.push_back(
          fmt::format("outside this range the API's rules are broken: {} of {} gives {} for {}",
                      judge.function->name, example.input, example.got, example.expected));
    }
  }
}

void add_extremes(const Findings& findings, results::Accuracy& accuracy) {
  const Judge& judge = findings.judge();
  const Tally& tally = findings.tally();
  accuracy.rule = describe(judge.rules);
  if (!tally.ulp) return;
  const Arguments& worst = tally.ulp.call.arguments;
  accuracy.max_ulp = tally.ulp.size;
  accuracy.at = texts_of(judge, worst);
  accuracy.max_absolute = tally.absolute.size;
  accuracy.absolute_at = texts_of(judge, tally.absolute.call.arguments);
  accuracy.bound =
      judge.rules.bound.ulp_at(judge.format.value(worst[0]), judge.format.value(worst[1]));
  if (accuracy.bound && judge.rules.from_rounded) *accuracy.bound += 0.5;

  const auto& all = findings.by_binade();
  const auto seen = &std::optional<double>::has_value;
  const auto first = std::ranges::find_if(all, seen);
  accuracy.by_binade = {first, std::ranges::find_if(all.rbegin(), all.rend(), seen).base()};
  accuracy.first_binade = static_cast<int>(first - all.begin()) - judge.format.most_exponent;
}

void add_counts(const Tally& counts, results::Accuracy& accuracy) {
  accuracy.inputs = counts.inputs;
  accuracy.over_bound = counts.over_bound;
  accuracy.unbounded = counts.unbounded;
  accuracy.flushed = counts.flushed;
  accuracy.lost = counts.lost;
  if (counts.measured == 0) return;
  const auto measured = static_cast<double>(counts.measured);
  if (std::isfinite(counts.ulp_sum)) accuracy.mean_ulp = counts.ulp_sum / measured;
  accuracy.correctly_rounded = static_cast<double>(counts.correctly_rounded) / measured;
}

void add_verdict(const Findings& findings, const Tally& all, Survey& found) {
  const Judge& judge = findings.judge();
  results::Check& check = found.check;
  check = {.reference = mpfr_name(),
           .checked = all.inputs,
           .total = all.inputs,
           .wrong = all.over_bound};
  for (const Call& call : findings.offenders())
    check.mismatches.push_back(mismatch_of(judge, call, check.mismatches.size()));
  if (all.unbounded == all.inputs) {
    check.scope = "no bound applies: the error is shown, and any would pass";
  } else if (all.unbounded > 0) {
    check.scope = "no bound applies to a part of this range";
  }
}

std::string fault_of(const Evaluator& evaluator, const Worst& worst,
                     const results::Accuracy& accuracy) {
  const Judge judge = evaluator.variant().judge();
  const results::Mismatch example = mismatch_of(judge, worst.call, 0);
  std::string text = fmt::format("{} over the bound, which is {}: {} of {} gives {} for {}",
                                 accuracy.over_bound, accuracy.rule.value(), judge.function->name,
                                 example.input, example.got, example.expected);
  if (std::isfinite(worst.size)) text += fmt::format(", {:.5g} ULP off", worst.size);
  std::vector<std::string> lanes;
  for (const Call& lane : evaluator.spoiling_vector(worst.call.arguments))
    lanes.push_back(mismatch_of(judge, lane, 0).input);
  if (!lanes.empty())
    text += fmt::format(". Another lane spoils it, as in the vector ({})", fmt::join(lanes, ", "));
  return text;
}

/// Gives the tally of those that count in the means.
Tally judge_chosen(const Evaluator& evaluator, const Inputs& inputs, const Coverage& coverage,
                   const measure::Progress& progress, Findings& findings) {
  const bool all = coverage.method == Method::members;
  Tally counts;
  if (!all) counts = findings.add(evaluator.among_strangers(inputs.hard(), inputs.seed));
  for (std::uint64_t done = 0; done < coverage.count; done += samples_at_once) {
    if (done > 0) progress(static_cast<double>(done) / static_cast<double>(coverage.count));
    const std::size_t count = std::min(samples_at_once, coverage.count - done);
    std::vector<Arguments> arguments =
        all ? inputs.members(done, count) : inputs.sample(done, count);
    while (evaluator.variant().width > 1 && arguments.size() < fewest_tries)
      arguments.push_back(arguments[arguments.size() - count]);
    const std::vector<Call> calls = evaluator.among_strangers(arguments, inputs.seed + done);
    counts.add(findings.add(std::span(calls).first(count)));
    findings.add(std::span(calls).subspan(count));
  }
  return counts;
}

bool computes_as_the_loop_does(const Evaluator& evaluator, std::span<const Call> replayed) {
  std::vector<Arguments> arguments(replayed.size());
  std::ranges::transform(replayed, arguments.begin(), &Call::arguments);
  return std::ranges::equal(replayed, evaluator.in_order(arguments), {}, &Call::result,
                            &Call::result);
}

}  // namespace

Coverage::Coverage(const Inputs& inputs, std::optional<std::uint64_t> samples) {
  const double size = inputs.range.size();
  const bool can_sweep = inputs.format.is_f32() && inputs.function->arity() == 1;
  if (can_sweep && samples && size <= static_cast<double>(*samples) && size > 0x1p20)
    samples.reset();
  if (size <=
      static_cast<double>(samples.value_or(can_sweep ? samples_beside_a_sweep : most_samples))) {
    method = Method::members;
    count = static_cast<std::uint64_t>(size);
  } else if (samples || can_sweep) {
    method = samples ? Method::sample : Method::sweep;
    count = samples.value_or(samples_beside_a_sweep);
  } else {
    throw Unsupported(fmt::format(
        "this range has {:.2g} inputs, and `all` takes up to 2^32; set `inputs` to a number",
        size));
  }
}

Survey survey(const Evaluator& evaluator, const Inputs& inputs, const Coverage& coverage,
              std::span<const Call> replayed, const measure::Progress& progress) {
  const Stopwatch watch;
  Survey found{{.range = inputs.range.text, .exhaustive = coverage.method == Method::members}};
  Findings findings(evaluator.variant().judge());
  add_specials(findings.judge(), inputs.range,
               evaluator.among_strangers(inputs.special(), inputs.seed), found);

  const Tally counts = judge_chosen(evaluator, inputs, coverage, progress, findings);
  const Tally timed = findings.add(replayed);

  std::optional<Tally> swept;
  if (coverage.method == Method::sweep) {
    swept = sweep(evaluator, inputs.range.judged[0], inputs.seed, progress, findings);
    found.accuracy.exhaustive = swept.has_value();
    if (!swept)
      found.warnings.emplace_back(
          "MPFR disagrees with the f64 that filters all inputs, so this is only a sample; try "
          "type=f64");
  }
  Tally all = findings.tally();
  if (swept) all.add(*swept);
  if (computes_as_the_loop_does(evaluator, replayed)) {
    add_counts(swept.value_or(counts), found.accuracy);
  } else {
    add_counts(timed, found.accuracy);
    found.accuracy.exhaustive = false;
    found.warnings.emplace_back(
        "the compiler builds this call in two ways, so the timed loop's own steps are the sample");
  }
  add_extremes(findings, found.accuracy);
  add_verdict(findings, all, found);
  if (const Worst& worst = findings.tally().offence) {
    // A sweep's vectors have no strangers, and a replay may find what no sample did.
    found.accuracy.over_bound =
        std::max<std::uint64_t>({found.accuracy.over_bound, counts.over_bound, 1});
    found.fault = fault_of(evaluator, worst, found.accuracy);
  }
  found.accuracy.time = watch.elapsed().count();
  return found;
}

}  // namespace kerngauge::suites::math
