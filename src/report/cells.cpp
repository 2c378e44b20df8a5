#include "report/cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "report/accuracy.hpp"
#include "report/energy.hpp"
#include "report/peaks.hpp"
#include "results/grouping.hpp"

namespace kerngauge::report {
namespace {

using results::Status;

/// A word that nobody chose, such as cache=cold, would only repeat on every line. So would all
/// threads. Who makes a call is what its row is about.
std::string plain_params_text(const results::Row& row, bool with_defaults) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : row.params) {
    const bool is_word = std::holds_alternative<std::string>(value) && axis != "caller";
    const bool dull = !with_defaults || is_word || axis == "threads";
    if (dull && is_default(row, axis)) continue;
    parts.push_back(fmt::format("{}={}", axis, value_text(axis, value)));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

/// A math row's words speak for themselves, and the line under it tells its inputs.
std::string math_params_text(const results::Row& row) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : row.params) {
    const bool always = axis == "type" || axis == "variant";
    if (!always && is_default(row, axis)) continue;
    const bool bare = always || axis == "range" || axis == "mode";
    parts.push_back((bare ? "" : axis + "=") + value_text(axis, value));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::string ratio_text(double ratio) {
  return fmt::format("{:.{}f}x", ratio, ratio < 0.995 ? 2 : ratio < 99.95 ? 1 : 0);
}

/// The row's rate over that of another way to do its work, with "~" if that was noisy.
std::string compared_text(const results::Row& row, const char* name, std::string (*words)(double)) {
  const auto found = std::ranges::find(row.comparisons, name, &results::Comparison::name);
  if (!is_measured(row) || found == row.comparisons.end()) return "";
  return (found->noisy ? "~" : "") + words(row.rate->value / found->rate);
}

bool has_bits(const results::Row& row) { return row.accuracy && row.accuracy->bits; }

/// What only the row of a callable has.
std::string call_text(const results::Row& row) {
  std::vector<std::string> parts;
  const results::Time& time = *row.time;
  if (row.reference_time) {
    const std::string range =
        row.speedup ? fmt::format(" ({:.3g} to {:.3g})", row.speedup->low, row.speedup->high) : "";
    parts.push_back(fmt::format("{:.3g}x{} the speed of the reference, which takes {}",
                                *row.reference_time / time.median, range,
                                time_text(*row.reference_time)));
  }
  if (time.host && time.clock != "host") parts.push_back("wall time " + time_text(*time.host));
  if (time.pieces > 1 && time.span)
    parts.push_back(fmt::format("{} kernels and copies, which span {} on a stream", *time.pieces,
                                time_text(*time.span)));
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string mismatch_text(const results::Row& row, const results::Mismatch& m) {
  if (layout_of(row) != Layout::own)
    return fmt::format("item {}: input {}, expected {}, got {}{}{}", m.index, m.input, m.expected,
                       m.got, m.sm ? fmt::format(", on SM {}", *m.sm) : "",
                       m.address ? fmt::format(", at address {:#x}", *m.address) : "");
  const std::string place =
      m.at.empty() ? fmt::to_string(m.index) : fmt::to_string(fmt::join(m.at, ", "));
  return fmt::format("{}[{}]: expected {}, got {}", m.input, place, m.expected, m.got);
}

std::string steps_text(const std::vector<results::StepTime>& steps) {
  std::vector<std::string> parts;
  for (const results::StepTime& step : steps)
    parts.push_back(fmt::format("{} {}", step.kernel, time_text(step.median)));
  return fmt::format("each step alone: {}", fmt::join(parts, ", "));
}

}  // namespace

std::string value_text(const std::string& axis, const results::Value& value) {
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  std::uint64_t number = std::get<std::uint64_t>(value);
  if (axis != "bytes") {
    const bool power = number > 65535 && std::has_single_bit(number);
    return power ? fmt::format("2^{}", std::countr_zero(number)) : fmt::to_string(number);
  }
  constexpr std::array units{"", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; number != 0 && number % 1024 == 0 && unit + 1 < units.size(); ++unit) number /= 1024;
  return fmt::format("{}{}", number, units[unit]);
}

std::string time_text(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.1f} ns", 1e9 * seconds);
  return seconds < 1e-3 ? fmt::format("{:.2f} us", 1e6 * seconds)
                        : fmt::format("{:.2f} ms", 1e3 * seconds);
}

std::string rate_text(double value, const std::string& unit) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; value >= 999.95 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  const int decimals = value < 9.9995 ? 3 : value < 99.995 ? 2 : 1;
  return fmt::format("{:.{}f} {}{}", value, decimals, prefixes[prefix], unit);
}

Layout layout_of(const results::Row& row) {
  if (row.is(results::Trait::math)) return Layout::math;
  return row.is(results::Trait::own) ? Layout::own : Layout::plain;
}

std::string params_text(const results::Row& row, bool with_defaults) {
  return layout_of(row) == Layout::math ? math_params_text(row)
                                        : plain_params_text(row, with_defaults);
}

std::string row_text(const results::Row& row) {
  const std::string params = params_text(row, false);
  return params.empty() ? row.benchmark : fmt::format("{} {}", row.benchmark, params);
}

std::string rate_text(const results::Row& row) {
  if (!is_measured(row)) return name_of(row.status);
  return row.rate->is_latency ? time_text(1 / row.rate->value)
                              : rate_text(row.rate->value, row.rate->unit);
}

std::string rate_cell(const results::Row& row) { return is_measured(row) ? rate_text(row) : ""; }

std::string interval_cell(const results::Row& row) {
  if (!is_measured(row) || !row.time->low || !row.time->high) return "";
  const results::Time& time = *row.time;
  const double percent =
      100 * std::max(time.median - *time.low, *time.high - time.median) / time.median;
  return fmt::format("±{:.{}f}%", percent, percent < 0.995 ? 2 : percent < 9.95 ? 1 : 0);
}

std::string share_cell(const results::Row& row) {
  if (!is_measured(row)) return "";
  if (!row.rate->limit) return row.rate->peak ? peak_cell(*row.rate) : "unknown";
  if (is_over_limit(row)) return "over!";
  return fmt::format("{:.0f}%{}", 100 * row.rate->value / *row.rate->limit,
                     row.rate->limit_is_doubtful ? "?" : "");
}

std::string over_cpu_cell(const results::Row& row) {
  if (!is_measured(row) || !row.baseline) return "";
  return ratio_text(row.rate->value /
                    std::max(row.baseline->all_threads, row.baseline->one_thread));
}

std::string over_precise_cell(const results::Row& row) {
  return compared_text(row, results::Comparison::precise, ratio_text);
}

std::string loop_cell(const results::Row& row) {
  return compared_text(row, results::Comparison::loop_alone,
                       [](double ratio) { return fmt::format("{:.0f}%", 100 * ratio); });
}

std::string bits_cell(const results::Row& row) {
  return has_bits(row) && is_measured(row) ? bits_text(*row.accuracy->bits) : "";
}

std::string ulp_cell(const results::Row& row) {
  // A math function's error is shown even where it makes the row wrong.
  if (!has_bits(row))
    return row.accuracy && row.accuracy->max_ulp ? ulp_text(*row.accuracy->max_ulp) : "";
  return is_measured(row) ? short_error_text(row.accuracy->max_ulp.value_or(0)) : "";
}

std::string absolute_cell(const results::Row& row) {
  return has_bits(row) && is_measured(row)
             ? short_error_text(row.accuracy->max_absolute.value_or(0))
             : "";
}

std::vector<std::string> findings_of(const results::Row& row) {
  std::vector<std::string> lines;
  if (row.message) lines.push_back(*row.message);
  if (row.transfers && row.transfers->shown && row.time) {
    lines.push_back(fmt::format("upload {}, kernel {}, download {}",
                                time_text(row.transfers->upload_time), time_text(row.time->median),
                                time_text(row.transfers->download_time)));
  }
  if (is_measured(row) && !row.time->steps.empty()) lines.push_back(steps_text(row.time->steps));
  if (std::string text = is_measured(row) ? call_text(row) : ""; !text.empty())
    lines.push_back(std::move(text));
  // A user's kernel has its errors in columns, where it has any figures.
  if (row.accuracy && !(row.accuracy->bits && is_measured(row)))
    lines.push_back(accuracy_text(*row.accuracy));
  if (row.rate && !row.comparisons.empty() && layout_of(row) != Layout::math) {
    std::vector<std::string> others;
    for (const auto& [name, rate, noisy] : row.comparisons)
      others.push_back(fmt::format("{} {}", name, rate_text(rate, row.rate->unit)));
    lines.push_back(fmt::to_string(fmt::join(others, ", ")));
  }
  if (row.rate && row.rate->cycles && layout_of(row) != Layout::math)
    lines.push_back(fmt::format("{:.1f} cycles", *row.rate->cycles));
  // Under three quarters, something else bounds the row. A row with a peak has its share in a cell.
  if (row.rate && !row.rate->peak && row.rate->memory_bytes_per_s &&
      row.rate->memory_share > 0.75) {
    lines.push_back(fmt::format("moves {}, {:.0f}% of the most that the memory suite did",
                                rate_text(*row.rate->memory_bytes_per_s, "B/s"),
                                100 * *row.rate->memory_share));
  }
  if (row.energy && row.rate)
    std::ranges::move(energy_lines(*row.energy, row.rate->unit), std::back_inserter(lines));
  if (!row.check) return lines;
  for (const auto& mismatch : row.check->mismatches) lines.push_back(mismatch_text(row, mismatch));
  return lines;
}

std::vector<std::string> notes_of(const results::Row& row) {
  std::vector<std::string> notes;
  if (!row.instructions.empty())
    notes.push_back(fmt::format("on {}", fmt::join(row.instructions, ", ")));
  notes.insert(notes.end(), row.notes.begin(), row.notes.end());
  notes.insert(notes.end(), row.warnings.begin(), row.warnings.end());
  if (row.rate && row.rate->limit_is_doubtful)
    notes.emplace_back("a limit marked ? is not certain for this model");
  if (row.accuracy && row.accuracy->reference_bits)
    notes.push_back(
        fmt::format("the reference has {} correct bits", bits_text(*row.accuracy->reference_bits)));
  if (row.check && row.check->scope) notes.push_back(*row.check->scope);
  return notes;
}

std::string remarks_of(const results::Row& row) {
  std::vector<std::string> all = findings_of(row);
  std::ranges::move(notes_of(row), std::back_inserter(all));
  return fmt::to_string(fmt::join(all, ". "));
}

std::string counted(std::uint64_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string device_label(const std::string& host, const std::string& id, bool with_host) {
  return with_host && !host.empty() ? fmt::format("{} {}", host, id) : id;
}

std::string device_text(const results::Device& device, bool with_host) {
  const bool counts_threads = device.id == "cpu" && device.compute_units;
  return fmt::format("{}  {}, {}driver {}{}", device_label(device.host, device.id, with_host),
                     device.name,
                     counts_threads ? counted(*device.compute_units, "thread") + ", " : "",
                     device.driver, device.compiler ? ", " + *device.compiler : "");
}

std::string tally_text(const results::Document& document) {
  std::vector<std::string> parts;
  for (const Status status : results::statuses) {
    const auto count = std::ranges::count(document.results, status, &results::Row::status);
    if (count > 0 || status == Status::ok)
      parts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     document.complete ? "" : "; the run is not complete");
}

}  // namespace kerngauge::report
