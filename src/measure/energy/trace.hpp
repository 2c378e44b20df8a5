// A sensor's readings beside the work that was done, and what any stretch of them comes to.
#pragma once

#include <vector>

#include "measure/energy/sensor.hpp"
#include "results/results.hpp"

namespace kerngauge::measure::energy {

/// Taken as the counter stepped. Times are seconds since the recording began.
struct Reading {
  double time = 0;
  double joules = 0;
  State state;
};

/// How much work had been finished by then.
struct Milestone {
  double time = 0;
  double work = 0;
};

/// From one reading to a later one.
struct Stretch {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct Window {
  double start = 0;
  double time = 0;
  double watts = 0;
  double rate = 0;
  State mean;  ///< With every throttle that showed.
};

class Trace {
 public:
  /// Steps are seen late by chance. If they keep a regular `period`, they are put back on its beat.
  Trace(std::vector<Reading> readings, std::vector<Milestone> milestones,
        std::optional<double> period);

  [[nodiscard]] Window window(Stretch stretch) const;
  [[nodiscard]] std::vector<results::PowerSample> samples() const;

 private:
  [[nodiscard]] double work_by(double time) const;

  std::vector<Reading> readings_;
  std::vector<Milestone> milestones_;
};

}  // namespace kerngauge::measure::energy
