// The JSON form of results.
#pragma once

#include <string>
#include <string_view>

#include "results/results.hpp"

namespace kerngauge::results {

std::string to_json(const Document& document);
/// On one line.
std::string to_json(const Row& row);
std::string to_json(const std::vector<Row>& rows);

/// These throw InvalidArgument. They pass over fields that they do not know.
Document document_from_json(std::string_view text);
Row row_from_json(std::string_view text);
std::vector<Row> rows_from_json(std::string_view text);

}  // namespace kerngauge::results
