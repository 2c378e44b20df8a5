// A row's figures as people read them, for the table and for Markdown.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace kerngauge::report {

// Each of these is empty where a row has no such figure.
std::string rate_cell(const results::Row& row);
std::string interval_cell(const results::Row& row);
std::string share_cell(const results::Row& row);  ///< Of the limit, or else of a measured peak.
std::string over_cpu_cell(const results::Row& row);
std::string over_precise_cell(const results::Row& row);
std::string loop_cell(const results::Row& row);
std::string bits_cell(const results::Row& row);
std::string ulp_cell(const results::Row& row);
std::string absolute_cell(const results::Row& row);

/// Rows of math functions and of users' kernels have columns of their own.
enum class Layout : std::uint8_t { plain, math, own };
inline constexpr std::array layouts{Layout::plain, Layout::own, Layout::math};
Layout layout_of(const results::Row& row);

/// Its defaults are only ever those that are numbers.
std::string params_text(const results::Row& row, bool with_defaults);
/// Its benchmark, and the params that were chosen.
std::string row_text(const results::Row& row);
/// Its status, if it has no rate.
std::string rate_text(const results::Row& row);

/// What there is to say about a row that is not `ok`: its message and its mismatches.
std::vector<std::string> findings_of(const results::Row& row);
/// Its warnings, and the scope of its check.
std::vector<std::string> notes_of(const results::Row& row);
/// Both, in one line.
std::string remarks_of(const results::Row& row);

/// In a form that --set takes back: "64MiB" for bytes, "2^26" for a large power of two.
std::string value_text(const std::string& axis, const results::Value& value);
std::string rate_text(double value, const std::string& unit);
std::string time_text(double seconds);
/// As in "1 thread" and "2 threads".
std::string counted(std::uint64_t count, const char* thing);
std::string device_label(const std::string& host, const std::string& id, bool with_host);
std::string device_text(const results::Device& device, bool with_host);
/// As in "15 ok, 1 wrong".
std::string tally_text(const results::Document& document);

}  // namespace kerngauge::report
