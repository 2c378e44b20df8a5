// The text of a results file, a piece at a time and within its size limits.
#pragma once

#include <deque>
#include <streambuf>
#include <string>
#include <vector>

namespace kerngauge::results {

[[noreturn]] void refuse_size();

/// It counts as it goes, because a pipe has no size to ask for beforehand. Its calls throw
/// InvalidArgument.
class Chunks {
 public:
  explicit Chunks(std::streambuf& bytes) : bytes_(bytes) {}

  /// At the end of the text it is empty, and points at a zero.
  std::string_view next();
  /// `rest` is what is left of the last chunk.
  [[nodiscard]] std::int64_t line_of(std::string_view rest) const;

 private:
  /// False at the end of the text.
  bool read_ahead();
  void count_items(std::string_view text);

  std::streambuf& bytes_;
  std::string chunk_;
  std::deque<std::string> ahead_;
  std::uint64_t total_ = 0;
  std::int64_t lines_ = 0;

  std::vector<std::size_t>
      commas_;  ///< Of each list or object that is open where reading has got to.
  bool in_string_ = false, is_escaped_ = false;
};

}  // namespace kerngauge::results
