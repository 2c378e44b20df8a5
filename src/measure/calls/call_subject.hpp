// A callable, or its reference, as the judge sees it.
#pragma once

#include "measure/calls/call_clock.hpp"
#include "measure/calls/call_sets.hpp"

namespace kerngauge::measure {

struct CallChoices {
  Callee callee = Callee::function;
  Tolerance tolerance{.is_auto = true};  ///< Of the floating-point outputs.
  bool hot_cache = false;
  CallClock::Setup clock;
};

/// The sets must outlive it.
std::unique_ptr<Subject> call_subject(CallSets& sets, const CallChoices& choices);

}  // namespace kerngauge::measure
