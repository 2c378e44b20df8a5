// Pairing the best configurations of two sweeps, job by job. docs/compare.md gives the rules.
#pragma once

#include "report/compare/pairing.hpp"

namespace kerngauge::report {

/// The row that stands for each job among one device's rows: its best, or a failed one if none has
/// figures.
results::Rows best_rows(const results::Rows& rows, const results::Tuning& tuning);

/// Takes the `best_rows` of two devices.
std::vector<Both<const results::Row*>> pair_best(Both<results::Rows> rows,
                                                 Both<const results::Tuning*> tunings);

}  // namespace kerngauge::report
