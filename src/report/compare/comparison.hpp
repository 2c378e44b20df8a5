// Two documents, row against row, and what differs in their set-up.
#pragma once

#include "report/compare/change.hpp"

namespace kerngauge::report {

struct Difference {
  std::string what;
  Both<std::string> values;
  std::vector<const results::Device*> devices;  ///< The new ones; none if it is the whole run's.
};

/// It points into the documents.
struct Comparison {
  Both<std::string> names;
  Both<const results::Document*> documents;
  double threshold;
  std::vector<Difference> set_up;
  std::vector<RowChange> changes;
  Both<results::Rows> unpaired;

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// Why it cannot pass, whatever the outcomes of its pairs.
  [[nodiscard]] std::optional<std::string> gap() const;
  [[nodiscard]] bool passes() const;
};

Comparison compare(Both<std::string> names, const results::Document& before,
                   const results::Document& after, double threshold);

}  // namespace kerngauge::report
