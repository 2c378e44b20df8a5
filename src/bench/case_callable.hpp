// The functions of a `BenchCase`, as the judge calls them.
#pragma once

#include <kerngauge/bench.hpp>

#include "measure/calls/callable.hpp"

namespace kerngauge {

/// The case must outlive it.
class CaseCallable final : public measure::Callable {
 public:
  /// Throws InvalidArgument if the case lacks a part, or its arrays are wrongly declared.
  CaseCallable(const BenchCase& what, Stream stream);

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<std::optional<measure::Store>> inputs(unsigned set) override;
  void ready(measure::Callee callee, unsigned set, std::span<const measure::Store> spans) override;
  Seconds call() override;
  measure::Outcome outcome() override;
  void forget() override;

 private:
  const BenchCase& case_;
  Stream stream_;
  CudaStream handle_ = nullptr;
  Traits traits_;

  // Of the call that is ready.
  measure::Callee callee_ = measure::Callee::function;
  std::vector<measure::Store> spans_;
  std::vector<measure::Values> on_host_;  ///< Only `exact` has these.
  BenchArguments arguments_;
};

}  // namespace kerngauge
