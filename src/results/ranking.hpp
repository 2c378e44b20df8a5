// Which configurations of a kernel are the best, from their rows alone.
#pragma once

#include <span>

#include "results/results.hpp"

namespace kerngauge::results {

/// Rows that do the same job on the same device.
using Rivals = std::vector<const Row*>;

/// The params that say which job the row does.
Params problem_of(const Row& row, const Tuning& tuning);

/// The row's time or energy for one launch; nothing if it has none.
std::optional<double> score_of(const Row& row, const Tuning& tuning);

/// Each list holds all the rows of a job whose reference did not answer alike in every one.
/// The document must be a sweep. Under mixed seeds answers do differ, and there are no disputes.
std::vector<Rivals> disputes_in(const Document& sweep);

/// Only rows that have a score, a check that could have failed and no dispute, best first.
std::vector<Rivals> rivals_in(std::span<const Row> rows, const Tuning& tuning);
bool are_rivals(const Row& a, const Row& b, const Tuning& tuning);

std::vector<Ranking> rankings_of(std::span<const Row> rows, const Tuning& tuning);

}  // namespace kerngauge::results
