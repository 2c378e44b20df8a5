// The CPU checks one launch, and the device holds every later one against a copy of that.
#include "measure/batch_workload.hpp"
#include "suites/sm_record.hpp"
#include "suites/soak/fault_log.hpp"
#include "suites/soak/soak_suite.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites {
namespace {

/// So many go between two waits of the host that a GPU never cools.
unsigned repeats_on(const DeviceInfo& device) { return device.is_gpu ? 16 : 1; }

void compare_and_spoil(ByteSpan out, ConstByteSpan good, ByteSpan log, std::uint64_t pairs,
                       std::uint64_t /*pairs_a_block*/, device::Memory* /*sms*/) {
  for (std::uint64_t place = 0; place < 2 * pairs; ++place) {
    const auto due = system::value_at<std::uint64_t>(&good[8 * place]);
    const auto found = system::value_at<std::uint64_t>(&out[8 * place]);
    if (found != due) FaultLog::add(log, place, due, found);
    const std::uint64_t spoilt = ~due;
    std::memcpy(&out[8 * place], &spoilt, sizeof spoilt);
  }
}

class Repetition final : public measure::Workload {
 public:
  /// Each of the subject's `blocks` writes an equal part of its output.
  Repetition(const Device& device, std::unique_ptr<measure::Workload> subject, unsigned blocks)
      : subject_(std::move(subject)),
        out_(dynamic_cast<measure::BatchWorkload&>(*subject_).output()),
        good_(device, out_.size()),
        log_(device),
        blocks_(blocks),
        sms_(sm_record(device)),
        comparing_(soak_launch(device.info(), "compare_and_spoil", out_.size())) {
    const auto stream = Stream::default_of(device);
    first_ = checked_launch(stream);
    stream.copy(out_, good_);
    subject_->spoil_outputs(stream);
  }

  void launch(const Stream& stream) override {
    for (unsigned i = 0; i < repeats_on(stream.device().info()); ++i, ++launches_) {
      subject_->launch(stream);
      run_either(stream, comparing_, compare_and_spoil, out_, good_, log_.buffer(),
                 std::uint64_t{out_.size() / 16}, divide_up(out_.size() / 16, blocks_), sms_);
    }
  }

  /// Each launch does that itself.
  void spoil_outputs(const Stream& /*stream*/) override {}

  bool has_found_faults(const Stream& stream) override {
    return first_.wrong != 0 || log_.has_any(stream);
  }

  results::Check check(const Stream& stream) override {
    if (first_.wrong != 0) return first_;
    // Once more on the CPU, for the guard zones.
    results::Check check = checked_launch(stream);
    if (check.wrong != 0) return check;
    check.checked = check.total = launches_ * (out_.size() / 8);
    check.launches = launches_;
    log_.report(check, stream);
    return check;
  }

 private:
  results::Check checked_launch(const Stream& stream) {
    subject_->spoil_outputs(stream);
    subject_->launch(stream);
    results::Check check = subject_->check(stream);
    for (results::Mismatch& mismatch : check.mismatches) {
      const std::uint64_t block =
          static_cast<std::uint64_t>(mismatch.index) * blocks_ / check.total;
      mismatch.sm = sm_of(stream, block);
    }
    return check;
  }

  [[nodiscard]] std::optional<unsigned> sm_of(const Stream& stream, std::uint64_t block) const {
    std::uint32_t sm = unknown_sm;
    if (block < recorded_blocks)
      stream.queue().download({sms_, sizeof sm * block, sizeof sm},
                              {reinterpret_cast<std::uint8_t*>(&sm), sizeof sm});
    stream.finish();
    return sm == unknown_sm ? std::nullopt : std::optional(sm);
  }

  std::unique_ptr<measure::Workload> subject_;
  Buffer out_, good_;
  FaultLog log_;
  unsigned blocks_;
  device::Memory* sms_;
  device::Launch comparing_;
  results::Check first_;
  std::uint64_t launches_ = 0;
};

}  // namespace

Benchmark arithmetic_soak(Benchmark subject) {
  const auto work = [once = subject.work](const DeviceInfo& device, const Params& params) {
    measure::Work all = once(device, params);
    const device::Cost each = all.launch->cost;
    for (unsigned i = 1; i < repeats_on(device); ++i) all.launch->cost += each;
    all.amount *= repeats_on(device);
    all.other_programs.push_back(soak_launch(device, "compare_and_spoil", 16).program);
    all.hot_cache = all.is_soak = true;
    all.cost_tells_draws = false;
    return all;
  };
  const auto prepare = [subject](const Device& device, const Params& params, std::uint64_t seed) {
    const auto launch = subject.work(device.info(), params).launch;
    return std::make_unique<Repetition>(device, subject.prepare(device, params, seed),
                                        launch ? launch->grid : 1);
  };
  subject.traits.push_back(Trait::soak);
  return {.name = "soak" + subject.name.substr(subject.name.find('/')),
          .summary = subject.summary + "; every launch is checked",
          .axes = std::move(subject.axes),
          .work = work,
          .prepare = prepare,
          .on = subject.on,
          .has_hardware = subject.has_hardware,
          .only_by_name = true,
          .traits = std::move(subject.traits)};
}

}  // namespace kerngauge::suites
