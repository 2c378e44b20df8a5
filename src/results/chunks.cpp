#include "results/chunks.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "results/reading.hpp"

namespace kerngauge::results {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_bytes = 16384;
/// A longer list is counted to its end before more of it is parsed. A row takes far more memory and
/// time than its text does, so one that is too long is then refused early.
constexpr std::size_t long_list = 120'000;

void refuse_other_formats(std::string_view start) {
  for (const auto& [mark, format] : {std::pair{"\x1f\x8b"sv, "gzip"},
                                     {"\x28\xb5\x2f\xfd", "zstd"},
                                     {"\xfd"
                                      "7zXZ",
                                      "xz"},
                                     {"BZh", "bzip2"},
                                     {"PK\x03\x04", "zip"}}) {
    if (start.starts_with(mark))
      throw InvalidArgument(fmt::format("it is compressed with {}; unpack it first", format));
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
      start.starts_with("{\0"sv) || start.starts_with("\0{"sv))
    throw InvalidArgument("it is in UTF-16; save it as UTF-8");
}

}  // namespace

void refuse_size() {
  throw InvalidArgument(fmt::format("it is too large: the limit is {} GiB", most_file_bytes >> 30));
}

void Chunks::count_items(std::string_view text) {
  for (const char c : text) {
    if (in_string_) {
      in_string_ = is_escaped_ || c != '"';
      is_escaped_ = !is_escaped_ && c == '\\';
    } else if (c == ',') {
      if (!commas_.empty() && ++commas_.back() == most_list_items)
        throw InvalidArgument(
            fmt::format("it has a list past the limit of {} items", most_list_items));
    } else if (c == '"') {
      in_string_ = true;
    } else if ((c == '[' || c == '{') && commas_.size() <= most_nesting) {
      commas_.push_back(0);
    } else if ((c == ']' || c == '}') && !commas_.empty()) {
      commas_.pop_back();
    }
  }
}

bool Chunks::read_ahead() {
  std::string& chunk = ahead_.emplace_back(chunk_bytes, '\0');
  chunk.resize(static_cast<std::size_t>(bytes_.sgetn(chunk.data(), chunk_bytes)));
  if (total_ == 0) refuse_other_formats(chunk);
  total_ += chunk.size();
  if (total_ > most_file_bytes) refuse_size();
  count_items(chunk);
  return !chunk.empty();
}

std::string_view Chunks::next() {
  lines_ += std::ranges::count(chunk_, '\n');
  if (ahead_.empty()) {
    while (read_ahead() &&
           std::ranges::any_of(commas_, [](std::size_t count) { return count > long_list; }))
      continue;
  }
  chunk_ = std::move(ahead_.front());
  ahead_.pop_front();
  return chunk_;
}

std::int64_t Chunks::line_of(std::string_view rest) const {
  return 1 + lines_ + std::count(chunk_.data(), std::to_address(rest.begin()), '\n');
}

}  // namespace kerngauge::results
