// The table for a terminal, in 100 columns. It is given out a row at a time, as rows are measured.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace kerngauge::report {

inline constexpr std::size_t table_width = 100;

/// `text` in lines that fit the table: the first begins with `lead`, and the rest line up under it.
std::string wrapped(const std::string& lead, const std::string& text);

class Table {
 public:
  explicit Table(bool colour) : colour_(colour) {}

  /// The lines for the document's last row, under a heading if it begins a device or a kind of row.
  std::string add_last_row(const results::Document& document);
  /// The notes that the rows point to, what the columns mean, and the tally.
  [[nodiscard]] std::string close(const results::Document& document) const;

 private:
  /// Marks such as "ab". Equal notes share a letter.
  std::string marks_for(const results::Row& row);

  bool colour_;
  std::string device_;
  bool math_ = false;
  std::vector<std::string> notes_;
};

}  // namespace kerngauge::report
