// How one row has changed, and whether that is more than noise. docs/compare.md gives the method.
#pragma once

#include "report/compare/repeats.hpp"

namespace kerngauge::report {

/// From the gravest to the least.
enum class Outcome : std::uint8_t {
  broken,
  worse,
  failing,
  lost,
  mended,
  better,
  noisy,
  same,
  unmeasured
};
inline constexpr std::array outcomes{Outcome::broken, Outcome::worse,  Outcome::failing,
                                     Outcome::lost,   Outcome::mended, Outcome::better,
                                     Outcome::noisy,  Outcome::same,   Outcome::unmeasured};

const char* name_of(Outcome outcome);

/// Of a cost, so more is worse. 0.1 is a tenth more.
struct Change {
  Both<double> values;
  results::Estimate share;
  Outcome outcome;
};

struct RowChange {
  Both<const results::Row*> rows;
  Outcome outcome;
  std::optional<Change> time, error, energy;
  /// The launches did different amounts of work, so `time` is for one unit of the rate.
  bool by_rate = false;
  Both<unsigned> runs{1, 1};  ///< How many were pooled in each time.
  bool is_of_best = false;    ///< The rows are the best of their job, whatever their params.
};

RowChange change_in(Both<const results::Row*> rows, const Both<Repeats>& repeats, bool same_seed,
                    double threshold);

}  // namespace kerngauge::report
