// Sets rows that have no limit against the peaks that their run measured.
#pragma once

#include <map>
#include <span>

#include "results/results.hpp"

namespace kerngauge::run {

/// The best rate of each resource that one device has shown so far, for each number of threads.
class Peaks {
 public:
  /// A row with no `threads` axis counts as having `all_threads`.
  explicit Peaks(std::uint64_t all_threads = 0) : all_threads_(all_threads) {}

  /// Keeps the row's rate if it is a new peak. Returns whether it is.
  bool learn_from(const results::Row& row);
  /// Gives a row that has no limit the peak of which it reaches the largest share.
  void relate(results::Row& row) const;

 private:
  struct Best {
    double per_s = 0;
    std::string benchmark;
    results::Params params;
  };

  [[nodiscard]] std::uint64_t threads_of(const results::Row& row) const;

  std::uint64_t all_threads_;
  std::map<std::pair<results::Resource, std::uint64_t>, Best> best_;
};

/// Whether one of the rows that are still `planned` could change the peak of a finished row.
bool awaits_a_peak(const results::Row& row, std::span<const results::Row> planned);

}  // namespace kerngauge::run
