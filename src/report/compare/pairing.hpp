// Which device and which row of one document stands for which of another.
#pragma once

#include "results/grouping.hpp"

namespace kerngauge::report {

/// The old and the new.
template <class T>
struct Both {
  T before, after;
};

struct Pairing {
  std::vector<Both<const results::Device*>> devices;
  std::vector<Both<const results::Row*>> rows;  ///< In the order of the new ones.
  Both<results::Rows> unpaired;
};

/// It points into the documents. docs/compare.md gives the rules.
/// With `tunings`, only the best row of each job counts.
Pairing pair_up(const results::Document& before, const results::Document& after,
                const std::optional<Both<const results::Tuning*>>& tunings = {});

}  // namespace kerngauge::report
