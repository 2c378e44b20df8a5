// Reading results. Each call throws InvalidArgument with the cause, and passes over fields that it
// does not know.
#pragma once

#include <string>
#include <string_view>

#include "results/results.hpp"

namespace kerngauge::results {

inline constexpr std::uint64_t most_file_bytes = std::uint64_t{4} << 30;
inline constexpr std::size_t most_nesting = 32;
/// In any one list: a million rows, say.
inline constexpr std::size_t most_list_items = 1'000'000;
inline constexpr std::size_t most_params = 1000;

/// `name` may be a pipe, or "-" for standard input.
Document read_results(const std::string& name);

Document document_from_json(std::string_view text);
Row row_from_json(std::string_view text);
std::vector<Row> rows_from_json(std::string_view text);

}  // namespace kerngauge::results
