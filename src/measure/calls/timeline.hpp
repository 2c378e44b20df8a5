// From the trace of a call to its time. docs/bench.md gives the rule, and its reasons.
#pragma once

#include "device/cuda/trace.hpp"

namespace kerngauge::measure {

using device::cuda::Activity;

/// How long a device is idle between two kernels that are both waiting.
struct LaunchGaps {
  std::int64_t on_stream_ns = 0, in_graph_ns = 0;
};

struct Timeline {
  std::uint64_t pieces = 0;
  Seconds span{0};      ///< From the first start to the last end.
  Seconds narrowed{0};  ///< The same, with the gaps of a graph in place of those of a stream.
};

/// Of the work between the trace's two marks, less the gate. Nothing if it lacks a mark.
std::optional<Timeline> timeline_of(std::span<const Activity> trace, const LaunchGaps& gaps);

/// The median gap between the marks of a trace; nothing if it has under two.
std::optional<std::int64_t> gap_between_marks(std::span<const Activity> trace);

}  // namespace kerngauge::measure
