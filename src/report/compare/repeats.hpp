// Repeated runs in one document, pooled into one row for each case. docs/compare.md gives the
// rules.
#pragma once

#include <map>

#include "report/compare/pairing.hpp"

namespace kerngauge::report {

/// How a figure differs between runs.
struct Spread {
  unsigned runs = 1;
  double squares = 0;  ///< Of the logarithms' distances from their mean.
};

struct Repeats {
  Spread time, energy;
};

/// A document in which a device's repeated runs are one device.
class Pooled {
 public:
  /// The old and the new. They point into the documents where there is nothing to pool.
  static Both<std::shared_ptr<const Pooled>> of(Both<const results::Document*> documents);

  using Groups = std::vector<std::vector<std::size_t>>;  ///< Places in a document's devices.
  Pooled(const results::Document& whole, const Groups& groups, bool is_old);

  [[nodiscard]] const results::Document& document() const { return pooled_ ? *pooled_ : whole_; }
  /// Of one of that document's rows.
  [[nodiscard]] Repeats repeats_of(const results::Row& row) const;

 private:
  const results::Document& whole_;
  std::optional<results::Document> pooled_;
  std::vector<Repeats> repeats_;  ///< One for each pooled row.
};

}  // namespace kerngauge::report
