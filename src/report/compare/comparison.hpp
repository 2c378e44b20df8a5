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
  Both<std::shared_ptr<const Pooled>> pools;
  Both<const results::Document*> documents;  ///< Those of the pools.
  double threshold;
  std::vector<Difference> set_up;
  std::vector<RowChange> changes;
  Both<results::Rows> unpaired;
  std::vector<const results::Device*> vanished;  ///< Old devices that no new one is paired with.
  bool is_strict = false;                        ///< Any omission fails it.
  bool is_of_best = false;
  bool has_dispute =
      false;  ///< A job has no best, because its configurations differ in their answers.

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// What was not compared, each as in "the energy of 3 rows".
  [[nodiscard]] std::vector<std::string> omissions() const;
  /// Why it cannot pass, whatever the outcomes of its pairs.
  [[nodiscard]] std::optional<std::string> gap() const;
  [[nodiscard]] bool passes() const;
};

/// With `of_best`, only the best configuration of each job counts. It then throws InvalidArgument
/// unless both documents are sweeps.
Comparison compare(Both<std::string> names, const results::Document& before,
                   const results::Document& after, double threshold, bool of_best = false);

}  // namespace kerngauge::report
