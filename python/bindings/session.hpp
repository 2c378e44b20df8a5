// A session of `kg.bench`, as the judge calls it. kerngauge/_bench/session.py is its other side.
#pragma once

#include "bindings.hpp"
#include "measure/calls/callable.hpp"

namespace kerngauge::python {

/// Make and destroy it with the GIL held. Its other calls take the GIL themselves.
class Session final : public measure::Callable {
 public:
  Session(nb::handle session, Device device);

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  std::vector<std::optional<measure::Store>> inputs(unsigned set) override;
  void ready(measure::Callee callee, unsigned set, std::span<const measure::Store> spans) override;
  Seconds call() override;
  measure::Outcome outcome() override;
  void forget() override;
  void release_cached_memory() override;

 private:
  [[nodiscard]] measure::Store span_of(nb::handle array, const measure::Layout& layout) const;
  [[nodiscard]] nb::object lent(const measure::Store& span) const;
  [[noreturn]] void pass_on_error() const;
  [[nodiscard]] measure::Outcome found() const;

  nb::handle session_;
  Device device_;
  Traits traits_;

  // Of the call that is ready.
  measure::Callee callee_ = measure::Callee::function;
  nb::object function_, arguments_, returned_;
  std::optional<measure::Outcome> outcome_;
};

}  // namespace kerngauge::python
