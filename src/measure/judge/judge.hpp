// A workload in which every launch starts clean and is checked. docs/judge.md gives its rules.
#pragma once

#include <set>

#include "measure/judge/errors.hpp"
#include "measure/judge/flaws.hpp"
#include "measure/workload.hpp"

namespace kerngauge::measure {

/// The subject must queue its work on `stream`, and so must whoever measures the judge.
class Judge final : public Workload {
 public:
  Judge(const Stream& stream, std::unique_ptr<Subject> subject);

  void begin(const Options& options) override;
  void before_launch(const Stream& stream) override;
  void launch(const Stream& stream) override;
  void launch_steps(std::size_t first, std::size_t end) override;
  bool after_launch(std::optional<Seconds> time) override;
  [[nodiscard]] bool checks_each_launch() const override { return true; }
  Clock* clock() override { return subject_->clock(); }
  void after_sampling(Seconds median, const std::function<Seconds()>& launch_once) override;

  /// These two serve the energy's window, which has no room for a check between its launches.
  void spoil_outputs(const Stream& stream) override;
  void restore(const Stream& stream) override;
  void study(energy::Session& session, results::Row& row) override;

  results::Check check(const Stream& stream) override;
  void annotate(results::Row& row) const override;

 private:
  /// Checks the launch that has just ended. The first that is wrong ends the row.
  void inspect();
  [[nodiscard]] std::vector<std::optional<Tally>> tally_outputs();
  [[nodiscard]] bool all_pass(std::span<const std::optional<Tally>> tallies);
  void record_fault(std::span<const std::optional<Tally>> tallies,
                    std::span<const Trespass> trespasses);
  void try_first_set_again();
  void try_unseen_inputs(Seconds median, const std::function<Seconds()>& launch_once);
  void try_without_reset(Seconds median, const std::function<Seconds()>& launch_once);
  [[nodiscard]] std::optional<std::string> scope() const;
  void keep_alive();

  Stream stream_;
  std::unique_ptr<Subject> subject_;
  Inspector inspector_;
  Options options_;
  std::vector<Rule> rules_;
  Doubts doubts_;
  Errors errors_;
  results::Check check_;
  std::optional<std::string> fault_;

  unsigned rotating_ = 1;  ///< The sets from 0 up to this take turns while the row is sampled.
  unsigned set_ = 0;       ///< That of the launch in hand.
  std::optional<unsigned> chosen_set_;  ///< Takes the rotation's place.
  std::set<unsigned> seen_;
  std::set<std::uint64_t> answer_digests_;
  std::uint64_t turns_ = 0;
  bool is_inspected_ = true;
  /// The shortest launch on inputs that the kernel had not seen. It shows what the work takes.
  Seconds fastest_unseen_ = Seconds::max();
  bool skips_reset_ = false;
  bool gains_from_leftovers_ = false;
  Stopwatch since_progress_;
};

}  // namespace kerngauge::measure
