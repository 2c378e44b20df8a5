// The energy of one load, from a window in which its power is steady.
#pragma once

#include "measure/energy/session.hpp"

namespace kerngauge::measure::energy {

/// With `warm` it waits longer, and for the temperature too. The trace is left to the caller.
results::Energy steady_energy(Session& session, const Load& load, bool warm);

std::vector<std::string> warnings_of(const results::Energy& energy);

}  // namespace kerngauge::measure::energy
