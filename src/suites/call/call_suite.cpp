#include "suites/call/call_suite.hpp"

#include <kerngauge/error.hpp>

#include "measure/comparison.hpp"
#include "measure/guarded_buffer.hpp"
#include "ops/gf2n/xor.hpp"
#include "suites/axes.hpp"
#include "suites/call/caller.hpp"
#include "suites/gf2n/inputs.hpp"
#include "suites/gf2n/subject.hpp"

namespace kerngauge::suites {
namespace {

/// Enough that asking Python for them, and the wait after the last, hardly show.
std::uint64_t calls_for(const DeviceInfo& device, const Params& params) {
  const std::uint64_t bits = std::uint64_t{1} << (device.is_gpu ? 38 : 32);
  const bool launches_slowly = device.api == Api::opencl && !device.is_gpu;
  return std::min<std::uint64_t>(bits / results::number(params, "n"),
                                 launches_slowly ? 100 : 10'000);
}

class CallWorkload final : public measure::Workload {
 public:
  CallWorkload(bool makes_new, const Device& device, const Params& params, std::uint64_t seed)
      : seed_(seed),
        reference_(pooled_reference(task_from(gf2n::Operation::add, params, seed), 1, seed)),
        out_(device, reference_.output.total_bytes, seed) {
    const auto make = results::says(params, "caller", "python") ? call::python_caller
                      : results::says(params, "caller", "c++")  ? call::cpp_caller
                                                                : call::bare_caller;
    caller_ = make({device, results::number(params, "n"), calls_for(device.info(), params),
                    makes_new, operand(0), operand(1), out_.data()});
  }

  void launch(const Stream& /*stream*/) override { caller_->make_calls(); }

  void spoil_outputs(const Stream& stream) override {
    out_.spoil(stream);
    caller_->spoil();
  }

  results::Check check(const Stream& /*stream*/) override {
    caller_->deliver();
    results::Check check = begin_check(reference_);
    check.stray_bytes = out_.stray_bytes();
    compare(reference_, seed_, 0, out_.data().download(), check);
    return check;
  }

 private:
  [[nodiscard]] Bytes operand(unsigned index) const {
    Bytes bytes(reference_.input.total_bytes);
    make_inputs(reference_, seed_, index, 0, bytes);
    return bytes;
  }

  std::uint64_t seed_;
  measure::Reference reference_;
  measure::GuardedBuffer out_;
  std::unique_ptr<call::Caller> caller_;
};

Benchmark declare(const char* name, const char* summary, bool makes_new,
                  const std::vector<std::string>& callers) {
  const auto degrees = [=](unsigned step) {
    std::vector<Params> rows;
    for (unsigned power = 13; power <= 28; power += step) {
      for (const std::string& caller : callers)
        vary(rows, "n", {std::uint64_t{1} << power}, {{"caller", caller}});
    }
    return rows;
  };
  return {.name = name,
          .summary = summary,
          .axes = {{.name = "n",
                    .least = 2,
                    .most = GF2n::most_degree,
                    .fallback = always(std::uint64_t{8192})},
                   one_of("caller", callers)},
          .sweep = [=](auto&&...) { return degrees(1); },
          .work =
              [](const DeviceInfo& device, const Params& params) {
                return measure::Work{.amount = static_cast<double>(calls_for(device, params)),
                                     .unit = "op/s",
                                     .other_programs = {ops::gf2n::xor_launch(device, 1).program},
                                     .hot_cache = true,
                                     .is_latency = true}
                    .as_run_on(device);
              },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                return std::make_unique<CallWorkload>(makes_new, device, params, seed);
              },
          .also_quick = [=](auto&&...) { return degrees(5); },
          .only_by_name = true};
}

}  // namespace

Catalog call_suite() {
  return {declare("call/add", "one sum of `n` bits into an array that exists, call after call",
                  false, {"launch", "c++", "python"}),
          declare("call/add-new", "the same as `a + b`, which allocates its result", true,
                  {"c++", "python"})};
}

}  // namespace kerngauge::suites
