// The folder of --traces: a CSV file for each row that has energy.
#pragma once

#include <filesystem>
#include <optional>

#include "results/results.hpp"

namespace kerngauge::cli {

class Traces {
 public:
  /// Makes the folder, if one is named. Throws InvalidArgument if it cannot be written.
  explicit Traces(const std::optional<std::string>& folder);

  /// A failure is told on standard error, and the run goes on.
  void add_last_row(const results::Document& document);
  [[nodiscard]] bool all_written() const { return all_written_; }

 private:
  std::optional<std::filesystem::path> folder_;
  bool all_written_ = true;
};

}  // namespace kerngauge::cli
