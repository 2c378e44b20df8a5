#include "measure/energy/steady.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace kerngauge::measure::energy {
namespace {

// In the meter's ticks. A change of load shows in two.
constexpr int settling = 2;
constexpr int length = 8;
constexpr int each_try = 4;

bool is_steady(const Trace& trace, Stretch stretch, bool warm) {
  const std::size_t middle = (stretch.first + stretch.last) / 2;
  if (middle == stretch.first) return false;
  const Window early = trace.window({stretch.first, middle});
  const Window late = trace.window({middle, stretch.last});
  const double warming = late.mean.celsius.value_or(0) - early.mean.celsius.value_or(0);
  return std::abs(late.watts / early.watts - 1) <= 0.02 && (!warm || std::abs(warming) <= 1);
}

}  // namespace

results::Energy steady_energy(Session& session, const Load& load, bool warm) {
  Stretch stretch = session.run(load, settling, length);
  bool steady = is_steady(session.trace(), stretch, warm);
  // The window moves on, and grows: at the power cap, the clock swings about once a second.
  for (int tries = 1; tries <= (warm ? 6 : 2) && !steady; ++tries) {
    const int longer = length + tries * (each_try - 1);
    stretch = session.run(load, each_try - longer, longer);
    steady = is_steady(session.trace(), stretch, warm);
  }
  const Meter& meter = session.meter();
  const Window window = session.trace().window(stretch);
  return {.watts = window.watts,
          .idle_watts = meter.idle_watts(),
          .per_unit = window.watts / window.rate,
          .over_idle = (window.watts - meter.idle_watts()) / window.rate,
          .rate = window.rate,
          .start = window.start,
          .time = window.time,
          .steady = steady,
          .sensor = meter.sensor().name,
          .period = meter.period(),
          .instant_watts = window.mean.watts,
          .power_cap = meter.sensor().power_cap_watts,
          .celsius = window.mean.celsius,
          .clock_hz = window.mean.clock_hz,
          .memory_clock_hz = window.mean.memory_clock_hz,
          .throttles = window.mean.throttles,
          .other_processes = session.other_processes()};
}

std::vector<std::string> warnings_of(const results::Energy& energy) {
  std::vector<std::string> warnings;
  if (!energy.steady)
    warnings.emplace_back("power or temperature was still changing in the energy's window");
  if (energy.instant_watts && std::abs(*energy.instant_watts / energy.watts - 1) > 0.15) {
    warnings.push_back(fmt::format(
        "the energy counter gives {:.1f} W and the power readings {:.1f} W; the counter is used",
        energy.watts, *energy.instant_watts));
  }
  if (energy.watts < 0.95 * energy.idle_watts)
    warnings.emplace_back("this load draws less than idle did, so the device was not at rest then");
  if (!energy.throttles.empty())
    warnings.push_back(fmt::format("the energy's window was throttled by {}",
                                   fmt::join(energy.throttles, " and ")));
  if (energy.other_processes > 0U)
    warnings.emplace_back("other processes use this device, and their energy counts too");
  return warnings;
}

}  // namespace kerngauge::measure::energy
