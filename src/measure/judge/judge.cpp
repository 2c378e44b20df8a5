#include "measure/judge/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfloat>

#include "measure/statistics.hpp"

namespace kerngauge::measure {
namespace {

using Role = Operand::Role;

/// So many unseen sets in a row must all be slow, so that a pre-empted launch condemns nobody.
constexpr unsigned unseen_tries = 5;

/// A processor's branch predictor learns small inputs, which is worth some microseconds.
bool is_far_slower(Seconds time, Seconds usual, const DeviceInfo& device) {
  return time > 1.5 * usual + Seconds(device.is_gpu ? 2e-6 : 50e-6);
}

bool has_varying_inputs(const Subject& subject) {
  return std::ranges::any_of(subject.operands(), &Operand::varies);
}

std::string duration_text(Seconds time) {
  return time.count() < 1e-3 ? fmt::format("{:.3g} us", 1e6 * time.count())
                             : fmt::format("{:.4g} ms", 1e3 * time.count());
}

std::vector<std::uint64_t> indices_of(std::uint64_t place, std::span<const std::uint64_t> shape) {
  if (shape.size() < 2) return {};
  std::vector<std::uint64_t> indices(shape.size());
  for (std::size_t side = shape.size() - 1; side > 0; place /= shape[side--])
    indices[side] = place % shape[side];
  indices[0] = place;
  return indices;
}

results::AnswerMark mark_of(const Operand& output, const Answer& answer, const Rule& rule) {
  const auto count = static_cast<double>(output.count);
  // Two answers that are each within the tolerance differ by twice that at most, and the random
  // signs rarely add up to over four deviations.
  const double slack = 8 * (rule.most_rms_error(answer) / std::sqrt(count));
  return {.output = output.name,
          .count = output.count,
          .digest = fmt::format("{:016x}", answer.survey.digest),
          .means = {answer.survey.sums[0] / count / answer.scale,
                    answer.survey.sums[1] / count / answer.scale},
          .slack = std::min(slack, DBL_MAX)};
}

}  // namespace

Judge::Judge(const Stream& stream, std::unique_ptr<Subject> subject)
    : stream_(stream), subject_(std::move(subject)), inspector_(stream), check_{.launches = 0} {}

void Judge::keep_alive() {
  if (since_progress_.elapsed() < Seconds(1)) return;
  progress(0);
  since_progress_ = {};
}

void Judge::begin(const Options& options) {
  options_ = options;
  const std::span<const Operand> operands = subject_->operands();
  const unsigned sets = options.profile ? 1 : subject_->input_sets();
  // The last is kept for the end, if that leaves three. With two, a kernel that remembers one of
  // them would have a median that is neither fast enough to be caught nor true.
  rotating_ = sets > 3 ? sets - 1 : sets;
  rules_ = std::vector<Rule>(operands.begin(), operands.end());
  for (unsigned set = 0; set < sets; ++set) {
    const Expectations& all = subject_->expectations(set);
    std::uint64_t digest = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all[i]) continue;
      rules_[i].learn(*all[i]);
      digest = dialect::kg_mixed(digest ^ all[i]->answer.survey.digest);
    }
    answer_digests_.insert(digest);
    keep_alive();
  }
  const Expectations& first = subject_->expectations(0);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].role == Role::output) check_.total += operands[i].count;
    if (!first[i]) continue;
    check_.checked += operands[i].count;
    check_.answers.push_back(mark_of(operands[i], first[i]->answer, rules_[i]));
  }
  // A row with an output that nothing checks is `unchecked` already.
  if (check_.checked == check_.total && check_.total != 0)
    doubts_ = doubts_about(*subject_, sets, rules_, inspector_);
}

void Judge::before_launch(const Stream& /*stream*/) {
  if (skips_reset_) return subject_->restore();
  set_ = chosen_set_.value_or(turns_++ % rotating_);
  subject_->reset(set_);
}

void Judge::launch(const Stream& /*stream*/) {
  subject_->launch();
  is_inspected_ = false;
}

void Judge::launch_steps(std::size_t first, std::size_t end) {
  subject_->launch_steps(first, end);
  is_inspected_ = false;
}

bool Judge::after_launch(std::optional<Seconds> time) {
  if (time && !seen_.contains(set_) && set_ >= subject_->first_unseen_set())
    fastest_unseen_ = std::min(fastest_unseen_, *time);
  inspect();
  keep_alive();
  return !fault_;
}

std::vector<std::optional<Tally>> Judge::tally_outputs() {
  const Expectations& all = subject_->expectations(set_);
  std::vector<std::optional<Tally>> tallies(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i]) continue;
    const Answer& answer = all[i]->answer;
    tallies[i] = inspector_.tally(subject_->output(i), answer, rules_[i].bounds(answer));
  }
  return tallies;
}

bool Judge::all_pass(std::span<const std::optional<Tally>> tallies) {
  const Expectations& all = subject_->expectations(set_);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] && !rules_[i].passes(*tallies[i], all[i]->answer)) return false;
  }
  return true;
}

void Judge::inspect() {
  is_inspected_ = true;
  if (fault_) return;
  ++*check_.launches;
  seen_.insert(set_);
  subject_->collect();
  fault_ = subject_->misfit();
  if (fault_) return;
  const std::vector<Trespass> trespasses = subject_->trespasses();
  std::vector<std::optional<Tally>> tallies = tally_outputs();
  if (trespasses.empty() && !all_pass(tallies) && subject_->renew_answers(set_))
    tallies = tally_outputs();
  const bool is_right = trespasses.empty() && all_pass(tallies);
  // Whether later sets are tried is up to chance, and the figures should not be.
  if (is_right && set_ > rotating_) return;
  const Expectations& all = subject_->expectations(set_);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] && subject_->operands()[i].type.is_float())
      errors_.add(i, set_, *all[i], *tallies[i]);
  }
  if (!is_right) record_fault(tallies, trespasses);
}

void Judge::record_fault(std::span<const std::optional<Tally>> tallies,
                         std::span<const Trespass> trespasses) {
  std::vector<std::string> faults;
  for (const auto& [bytes, where] : trespasses) {
    check_.stray_bytes += bytes;
    faults.push_back(fmt::format("{} bytes were written {}", bytes, where));
  }
  const Expectations& all = subject_->expectations(set_);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i] || rules_[i].passes(*tallies[i], all[i]->answer)) continue;
    const Operand& operand = subject_->operands()[i];
    const Answer& answer = all[i]->answer;
    check_.wrong += tallies[i]->wrong;
    if (tallies[i]->wrong == 0) {
      faults.push_back(
          fmt::format("{} has {:.1f} correct bits, and \"auto\" asks for {:.1f}", operand.name,
                      correct_bits(answer.rms_error(*tallies[i]), answer.rms(), operand.type),
                      rules_[i].least_bits(answer).value()));
      continue;
    }
    const Store output = subject_->output(i);
    for (const std::uint64_t place :
         inspector_.first_wrong(output, answer, rules_[i].bounds(answer),
                                results::Check::most_mismatches - check_.mismatches.size())) {
      check_.mismatches.push_back({static_cast<std::int64_t>(place), operand.name,
                                   answer.values.read(place, 1, stream_).text(0),
                                   output.read(place, 1, stream_).text(0),
                                   indices_of(place, operand.shape)});
    }
  }
  check_.reference = subject_->reference_name();  // The answers may have been renewed.
  if (check_.wrong != 0) faults.push_back(differences_text(check_));
  if (*check_.launches > 1)
    faults.push_back(
        fmt::format("that was launch {}, and all before it were right", *check_.launches));
  const std::optional<std::string> cause = subject_->cause_of_fault();
  if (cause) faults.push_back(*cause);
  fault_ = fmt::to_string(fmt::join(faults, "; "));
  if (!cause && trespasses.empty() && set_ != 0) try_first_set_again();
}

void Judge::try_first_set_again() {
  const std::optional<std::string> advice = subject_->advice_on_later_sets();
  if (!advice) return;
  set_ = 0;
  subject_->reset(set_);
  subject_->launch();
  subject_->collect();
  if (!subject_->misfit() && all_pass(tally_outputs())) *fault_ += "; " + *advice;
}

void Judge::after_sampling(Seconds median, const std::function<Seconds()>& launch_once) {
  if (options_.profile) return;
  if (options_.energy && !fault_) try_without_reset(median, launch_once);
  if (has_varying_inputs(*subject_) && !fault_) try_unseen_inputs(median, launch_once);
}

void Judge::try_unseen_inputs(Seconds median, const std::function<Seconds()>& launch_once) {
  const auto launch_on = [&](unsigned set) {
    chosen_set_ = set;
    const Seconds time = launch_once();
    chosen_set_.reset();
    return time;
  };
  const DeviceInfo& device = stream_.device().info();
  // The device may have slowed since the median was taken, so known inputs are timed again too.
  Seconds known_now = Seconds::max();
  // Where known inputs are slow at times too, as on a shared GPU, a few slow launches prove little.
  bool is_disturbed = false;
  for (unsigned tried = 0; tried < (is_disturbed ? most_unseen_sets : unseen_tries); ++tried) {
    // Making a set disturbs the caches, so that comes before the launches that are compared.
    const unsigned unseen = std::max(rotating_, subject_->first_unseen_set()) + tried;
    subject_->expectations(unseen);
    // The first of the two may only bring its inputs back into the kernel's memory.
    for (int repeat = 0; tried > 0 && repeat < 2; ++repeat) {
      const Seconds time = launch_on(tried % rotating_);
      known_now = std::min(known_now, time);
      is_disturbed |= repeat == 1 && is_far_slower(time, median, device);
    }
    launch_on(unseen);
    if (fault_ || !is_far_slower(fastest_unseen_, median, device)) return;
    if (tried + 1 >= unseen_tries && !is_far_slower(fastest_unseen_, known_now, device)) return;
  }
  check_.remembers = true;
  fault_ = fmt::format(
      "it skips work that an earlier launch did: every launch on inputs that it had not seen took "
      "{} or more, and one on inputs that it had seen takes {}",
      duration_text(fastest_unseen_), duration_text(median));
}

void Judge::try_without_reset(Seconds median, const std::function<Seconds()>& launch_once) {
  skips_reset_ = true;
  std::vector<double> times(3);
  std::ranges::generate(times, [&] { return launch_once().count(); });
  skips_reset_ = false;
  gains_from_leftovers_ = measure::median(times) < 0.9 * median.count();
}

void Judge::spoil_outputs(const Stream& stream) { before_launch(stream); }

void Judge::restore(const Stream& stream) {
  if (gains_from_leftovers_) return before_launch(stream);
  subject_->restore();
}

void Judge::study(energy::Session& /*session*/, results::Row& row) {
  const bool restores = std::ranges::any_of(subject_->operands(), [](const Operand& operand) {
    return operand.role != Role::input && operand.is_filled;
  });
  if (gains_from_leftovers_) {
    row.warnings.emplace_back(
        "the kernel is faster on what its last launch left behind, so the energy includes the work "
        "of resetting all arrays between launches");
  } else if (restores) {
    row.warnings.emplace_back(
        "the energy includes the copies that restore the arrays between launches");
  }
}

std::optional<std::string> Judge::scope() const {
  std::vector<std::string> fixed;
  for (const Operand& operand : subject_->operands()) {
    if (operand.role == Role::input && !operand.varies) fixed.push_back(operand.name);
  }
  std::vector<std::string> limits;
  if (!has_varying_inputs(*subject_)) {
    limits.emplace_back(
        "the inputs cannot change between launches, so a kernel that remembers its answer would "
        "pass");
  } else if (options_.profile) {
    limits.emplace_back("only one launch was checked");
  } else if (rotating_ == 1) {
    limits.emplace_back("memory holds only one input set, so all timed launches had the same");
  } else if (answer_digests_.size() == 1 && check_.checked != 0) {
    limits.emplace_back(
        "all input sets have the same answer, so a kernel that remembers it would pass");
  } else if (!fixed.empty()) {
    limits.push_back(fmt::format("{} cannot change between launches", fmt::join(fixed, " and ")));
  }
  if (doubts_.starts_with_its_answer)
    limits.emplace_back("the outputs start with their constant answers, so doing nothing passes");
  if (limits.empty()) return std::nullopt;
  return fmt::to_string(fmt::join(limits, "; "));
}

results::Check Judge::check(const Stream& /*stream*/) {
  if (!is_inspected_) inspect();
  check_.reference = subject_->reference_name();
  check_.input_sets = seen_.size();
  check_.scope = scope();
  check_.flaw = doubts_.flaw;
  return check_;
}

void Judge::annotate(results::Row& row) const {
  row.accuracy = errors_.accuracy(subject_->operands());
  for (std::string& warning : subject_->warnings()) {
    if (std::ranges::count(row.warnings, warning) == 0) row.warnings.push_back(std::move(warning));
  }
  if (fault_) {
    row.message = fault_;
  } else if (doubts_.flaw) {
    row.status = results::Status::unchecked;
    row.message = fmt::format("the check could not fail: {}; {}", reason_for(*doubts_.flaw),
                              subject_->remedy_for(*doubts_.flaw));
  }
}

}  // namespace kerngauge::measure
