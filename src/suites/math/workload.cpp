#include "suites/math/workload.hpp"

#include <fmt/format.h>

#include "measure/sampler.hpp"
#include "suites/math/sweep.hpp"

namespace kerngauge::suites::math {
namespace {

Bits result_of_nothing(const Format& format, const Call& call) {
  return (call.arguments[0] + call.arguments[1]) & format.all_ones();
}

bool did_nothing(const Format& format, const Call& call) {
  return call.result == result_of_nothing(format, call);
}

class MathWorkload final : public measure::Workload {
 public:
  MathWorkload(const Device& device, const Task& task)
      : task_(task), loop_(device, task.loop, task.inputs) {}

  void launch(const Stream& stream) override { loop_.launch(task_.variant, stream); }
  void spoil_outputs(const Stream& stream) override { loop_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    if (!survey_) {
      replayed_ = loop_.replay(task_.variant, stream);
      survey_ = survey(Evaluator(task_.variant, stream), task_.inputs, task_.coverage, replayed_,
                       progress);
    }
    const results::Check sums = loop_.check(replayed_, stream);
    results::Check check = survey_->check;
    check.checked = check.total += sums.total;
    check.wrong += sums.wrong;
    check.stray_bytes = sums.stray_bytes;
    if (check.mismatches.empty()) check.mismatches = sums.mismatches;
    if (!survey_->fault && sums.wrong != 0) {
      survey_->fault =
          fmt::format("{} of the timed launch's {} checksums differ from those of its replay",
                      sums.wrong, sums.total);
    }
    return check;
  }

  void annotate(results::Row& row) const override {
    row.accuracy = survey_->accuracy;
    std::ranges::copy(survey_->warnings, std::back_inserter(row.warnings));
    if (survey_->fault) row.message = survey_->fault;
  }

  std::vector<results::Comparison> comparisons(const Stream& stream) override {
    std::vector<results::Comparison> all;
    const Variant empty = task_.variant.emptied();
    const std::vector<Call> of_empty = loop_.replay(empty, stream);
    if (std::ranges::all_of(of_empty, std::bind_front(did_nothing, empty.format)))
      compare_with(results::Comparison::loop_alone, loop_, empty, of_empty, stream, all);
    if (!task_.precise) return all;
    const Loop loop(stream.device(), task_.precise_loop.value(), task_.inputs);
    const std::vector<Call> of_precise = loop.replay(*task_.precise, stream);
    if (Findings(task_.precise->judge()).add(of_precise).over_bound == 0)
      compare_with(results::Comparison::precise, loop, *task_.precise, of_precise, stream, all);
    return all;
  }

 private:
  /// Adds the variant's rate, if its last timed launch agrees with its replay.
  static void compare_with(const char* name, const Loop& loop, const Variant& variant,
                           std::span<const Call> replayed, const Stream& stream,
                           std::vector<results::Comparison>& all) {
    using enum measure::Timer::Method;
    measure::Sampler sampler(
        stream,
        {.timer = {variant.native ? host : gated_events},
         .wanted_uncertainty = 0.02,
         .patience = Seconds(0.1)},
        {.launch = [&] { loop.launch(variant, stream); }, .before = [&] { loop.spoil(stream); }});
    const double median = sampler.run().value().median;
    if (loop.check(replayed, stream).is_clean())
      all.push_back({name, loop.plan().calls() / median, sampler.is_noisy()});
  }

  Task task_;
  Loop loop_;
  std::vector<Call> replayed_;
  std::optional<Survey> survey_;  ///< It may take minutes, so a second check does not repeat it.
};

class EmptyLoopWorkload final : public measure::Workload {
 public:
  EmptyLoopWorkload(const Device& device, const Task& task)
      : empty_(task.variant.emptied()), loop_(device, task.loop, task.inputs) {}

  void launch(const Stream& stream) override { loop_.launch(empty_, stream); }
  void spoil_outputs(const Stream& stream) override { loop_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    std::vector<Call> calls = loop_.replay(empty_, stream);
    for (Call& call : calls) call.result = result_of_nothing(empty_.format, call);
    results::Check check = loop_.check(calls, stream);
    check.reference = "the sums of the loop alone";
    return check;
  }

 private:
  Variant empty_;
  Loop loop_;
};

}  // namespace

measure::Work empty_loop_work(const Task& task) {
  return {task.loop.calls(), "op/s", task.loop.launch(task.variant.emptied())};
}

std::unique_ptr<measure::Workload> prepare_empty_loop(const Device& device, const Task& task) {
  return std::make_unique<EmptyLoopWorkload>(device, task);
}

measure::Work work_of(const DeviceInfo& device, const Task& task) {
  measure::Work work{.amount = task.loop.calls(),
                     .unit = "op/s",
                     .launch = task.loop.launch(task.variant),
                     .other_programs = {Evaluator::program_of(task.variant, device),
                                        task.loop.launch(task.variant.emptied()).program},
                     .hot_cache = true,
                     .is_latency = task.loop.latency};
  if (task.precise) work.other_programs.push_back(task.precise_loop->launch(*task.precise).program);
  if (task.coverage.method == Coverage::Method::sweep && filters_on(device))
    work.other_programs.push_back(filter_program(*task.variant.function, device));
  if (task.variant.note) work.notes = {*task.variant.note};
  return work;
}

std::unique_ptr<measure::Workload> prepare(const Device& device, const Task& task) {
  return std::make_unique<MathWorkload>(device, task);
}

}  // namespace kerngauge::suites::math
