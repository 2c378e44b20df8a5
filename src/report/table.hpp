// The table for a terminal, in 100 columns. It is given out a row at a time, as rows are measured.
#pragma once

#include <map>
#include <string>

#include "report/cells.hpp"

namespace kerngauge::report {

class Table {
 public:
  explicit Table(bool colour) : colour_(colour) {}

  /// The lines for a row of the document, under a heading if it begins a device or a kind of row.
  std::string add_next_row(const results::Document& document, const results::Row& row);
  std::string add_all_rows(const results::Document& document);
  /// The notes that the rows point to, what the columns mean, the tally, and any verdicts.
  [[nodiscard]] std::string close(const results::Document& document) const;

 private:
  std::string add_row(const std::string& device, const results::Row& row);
  /// Marks such as "ab". Equal notes share a letter.
  std::string marks_for(const results::Row& row);

  bool colour_;
  std::string device_;
  Layout layout_ = Layout::plain;
  std::map<std::string, std::size_t> notes_;  ///< Each with its place.
};

}  // namespace kerngauge::report
