// The row of a callable, for Python and C++ alike. docs/bench.md gives its rules.
#pragma once

#include "measure/calls/callable.hpp"
#include "measure/own_work.hpp"

namespace kerngauge::measure {

struct CallRequest {
  results::Row row;  ///< Its benchmark, its params and any notes.
  Options options;
  Amounts amounts;
  Tolerance tolerance{.is_auto = true};
  bool may_trace = true;  ///< False while a profiler in this process is using CUPTI.
  Progress progress;
};

/// Gives a document of one row. The callable should queue its work on `stream`, which is of a CUDA
/// device or `cpu`. Throws what the callable does, and Error if another call is being measured.
results::Document measure_call(Callable& callable, const Stream& stream,
                               const CallRequest& request);

}  // namespace kerngauge::measure
