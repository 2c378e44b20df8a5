#include "measure/calls/timeline.hpp"

#include "measure/statistics.hpp"

namespace kerngauge::measure {

std::optional<Timeline> timeline_of(std::span<const Activity> trace, const LaunchGaps& gaps) {
  using enum Activity::Kind;
  const auto first = std::ranges::find(trace, mark, &Activity::kind);
  if (first == trace.end()) return std::nullopt;
  const auto last = std::ranges::find(first + 1, trace.end(), mark, &Activity::kind);
  if (last == trace.end()) return std::nullopt;
  // Only the first is ours: a user's kernel may have the gate's name.
  const auto our_gate = std::ranges::find(first, last, gate, &Activity::kind);

  const std::int64_t excess = std::max<std::int64_t>(gaps.on_stream_ns - gaps.in_graph_ns, 0);
  std::uint64_t pieces = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t saved = 0;
  for (auto piece = first + 1; piece != last; ++piece) {
    if (piece == our_gate) continue;
    if (pieces++ == 0) start = end = piece->start_ns;
    saved += std::clamp<std::int64_t>(piece->start_ns - end - gaps.in_graph_ns, 0, excess);
    end = std::max(end, piece->end_ns);
  }
  using std::chrono::nanoseconds;
  return Timeline{pieces, nanoseconds(end - start), nanoseconds(end - start - saved)};
}

std::optional<std::int64_t> gap_between_marks(std::span<const Activity> trace) {
  std::vector<double> gaps;
  const Activity* last = nullptr;
  for (const Activity& activity : trace) {
    if (activity.kind != Activity::Kind::mark) continue;
    if (last != nullptr) gaps.push_back(static_cast<double>(activity.start_ns - last->end_ns));
    last = &activity;
  }
  if (gaps.empty()) return std::nullopt;
  return std::max<std::int64_t>(std::llround(median(gaps)), 0);
}

}  // namespace kerngauge::measure
