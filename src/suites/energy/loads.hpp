// The further loads of an energy row, all of which its check covers.
#pragma once

#include "measure/energy/session.hpp"
#include "suites/benchmark.hpp"

namespace kerngauge::suites {

inline Params with(Params params, const char* axis, std::uint64_t value) {
  std::erase_if(params, [&](const auto& param) { return param.first == axis; });
  params.emplace_back(axis, value);
  return params;
}

class Loads {
 public:
  Loads(Device device, std::uint64_t seed) : device_(std::move(device)), seed_(seed) {}

  [[nodiscard]] const DeviceInfo& device() const { return device_.info(); }

  /// It lives as long as this does.
  measure::energy::Load add(const Benchmark& benchmark, const Params& params) {
    const measure::Work work = benchmark.work(device(), params);
    device_.backend().kernel(work.launch->program);
    all_.push_back(benchmark.prepare(device_, params, seed_));
    all_.back()->spoil_outputs(Stream::default_of(device_));
    return {all_.back().get(), work.amount};
  }

  /// The first check that fails. Call it only once each has been launched.
  [[nodiscard]] std::optional<results::Check> failure(const Stream& stream) const {
    for (const auto& workload : all_) {
      if (results::Check check = workload->check(stream); !check.is_clean()) return check;
    }
    return std::nullopt;
  }

 private:
  Device device_;
  std::uint64_t seed_;
  std::vector<std::unique_ptr<measure::Workload>> all_;
};

}  // namespace kerngauge::suites
