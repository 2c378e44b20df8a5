#include "suites/math/workload.hpp"

#include <fmt/format.h>

#include "measure/statistics.hpp"
#include "measure/timer.hpp"
#include "suites/math/sweep.hpp"

namespace kerngauge::suites::math {
namespace {

/// The same loop with no function in it.
Variant empty_like(const Variant& variant) {
  return {.function = variant.function,
          .format = variant.format,
          .width = variant.width,
          .callee = "nothing"};
}

std::vector<Call> call_nothing(std::span<const Arguments> all) {
  std::vector<Call> calls;
  for (const Arguments& arguments : all) calls.push_back({arguments, arguments[0] + arguments[1]});
  return calls;
}

Judge judge_of(const Variant& variant) { return {variant.function, variant.format, variant.rules}; }

class MathWorkload final : public measure::Workload {
 public:
  MathWorkload(const Device& device, const Task& task)
      : task_(task), loop_(device, task.loop, task.inputs) {}

  void launch(const Stream& stream) override { loop_.launch(task_.variant, stream); }
  void spoil_outputs(const Stream& stream) override { loop_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    const Evaluator evaluator(task_.variant, stream);
    const std::vector<Call> replayed = replay(evaluator);
    const results::Check sums = loop_.check(replayed, stream);
    Findings findings(judge_of(task_.variant));
    findings.add(replayed);
    survey_ = survey(evaluator, task_.inputs, task_.coverage, std::move(findings), progress);

    results::Check check = survey_.check;
    check.checked = check.total += sums.total;
    check.wrong += sums.wrong;
    check.stray_bytes = sums.stray_bytes;
    if (check.mismatches.empty()) check.mismatches = sums.mismatches;
    if (!survey_.fault && sums.wrong != 0) {
      survey_.fault =
          fmt::format("{} of the timed launch's {} checksums differ from those of its replay",
                      sums.wrong, sums.total);
    }
    return check;
  }

  void annotate(results::Row& row) const override {
    row.accuracy = survey_.accuracy;
    row.warnings = survey_.warnings;
    if (survey_.fault) row.message = survey_.fault;
  }

  std::vector<results::Comparison> comparisons(const Stream& stream) override {
    std::vector<results::Comparison> all;
    if (const auto rate =
            checked_rate(empty_like(task_.variant), loop_.replay(call_nothing), stream))
      all.push_back({results::Comparison::loop_alone, *rate});
    if (!task_.precise) return all;
    const std::vector<Call> replayed = replay(Evaluator(*task_.precise, stream));
    if (Findings(judge_of(*task_.precise)).add(replayed).over_bound != 0) return all;
    if (const auto rate = checked_rate(*task_.precise, replayed, stream))
      all.push_back({results::Comparison::precise, *rate});
    return all;
  }

 private:
  [[nodiscard]] std::vector<Call> replay(const Evaluator& evaluator) const {
    return loop_.replay(std::bind_front(&Evaluator::in_order, &evaluator));
  }

  /// The median of five launches, if the last agrees with its replay.
  [[nodiscard]] std::optional<double> checked_rate(const Variant& variant,
                                                   std::span<const Call> replayed,
                                                   const Stream& stream) const {
    loop_.launch(variant, stream);
    measure::Timer timer(stream, measure::Timer::Method::gated_events, Seconds(1));
    for (int i = 0; i < 5; ++i) {
      loop_.spoil(stream);
      timer.sample([&] { loop_.launch(variant, stream); });
    }
    const results::Check check = loop_.check(replayed, stream);
    if (check.wrong + check.stray_bytes != 0) return std::nullopt;
    return task_.loop.calls() / measure::median(timer.samples());
  }

  Task task_;
  Loop loop_;
  Survey survey_;
};

}  // namespace

measure::Work work_of(const DeviceInfo& device, const Task& task) {
  measure::Work work{.amount = task.loop.calls(),
                     .unit = "op/s",
                     .launch = task.loop.launch(task.variant),
                     .other_programs = {Evaluator::program_of(task.variant, device),
                                        task.loop.launch(empty_like(task.variant)).program},
                     .hot_cache = true,
                     .is_latency = task.loop.latency};
  if (task.precise) {
    work.other_programs.push_back(task.loop.launch(*task.precise).program);
    work.other_programs.push_back(Evaluator::program_of(*task.precise, device));
  }
  if (task.coverage.method == Coverage::Method::sweep && device.has_f64)
    work.other_programs.push_back(filter_program(*task.variant.function, device));
  return work;
}

std::unique_ptr<measure::Workload> prepare(const Device& device, const Task& task) {
  return std::make_unique<MathWorkload>(device, task);
}

}  // namespace kerngauge::suites::math
