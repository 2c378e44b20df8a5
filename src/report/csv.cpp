#include "report/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "results/grouping.hpp"
#include "system/text.hpp"

namespace kerngauge::report {
namespace {

using results::Row;

std::string cell(const std::string& given) {
  std::string text = system::printable(given);
  // A spreadsheet would run text that starts like a formula.
  if (given.find_first_of("\t\r") == 0 ||
      text.find_first_of("=+-@") == std::min(text.find_first_not_of(' '), text.size()))
    text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

template <class Number>
  requires std::is_arithmetic_v<Number>
std::string cell(Number number) {
  return fmt::to_string(number);
}

template <class T>
std::string cell(const std::optional<T>& value) {
  return value ? cell(*value) : "";
}

template <class Part, class Field>
std::string cell(const std::optional<Part>& part, Field Part::* field) {
  return part ? cell((*part).*field) : "";
}

std::string exact_params(const results::Params& params) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : params) {
    parts.push_back(axis + "=" +
                    std::visit([](const auto& v) { return fmt::format("{}", v); }, value));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::optional<double> comparison(const Row& row, const char* name) {
  const auto found = std::ranges::find(row.comparisons, name, &results::Comparison::name);
  return found == row.comparisons.end() ? std::nullopt : std::optional(found->rate);
}

/// Titles and cells. New columns go at the end.
std::vector<std::pair<const char*, std::string>> columns(const results::Document& document,
                                                         const results::Device& device,
                                                         const Row& row) {
  const results::Energy no_energy;
  const results::Energy& energy = row.energy ? *row.energy : no_energy;
  return {
      {"benchmark", cell(row.benchmark)},
      {"host", cell(row.host)},
      {"device", cell(row.device)},
      {"device_name", cell(device.name)},
      {"params", cell(exact_params(row.params))},
      {"status", name_of(row.status)},
      {"rate", cell(row.rate, &results::Rate::value)},
      {"unit", cell(row.rate, &results::Rate::unit)},
      {"limit", cell(row.rate, &results::Rate::limit)},
      {"limit_basis", cell(row.rate, &results::Rate::limit_basis)},
      {"time_median", cell(row.time, &results::Time::median)},
      {"time_low", cell(row.time, &results::Time::low)},
      {"time_high", cell(row.time, &results::Time::high)},
      {"clock", cell(row.time, &results::Time::clock)},
      {"baseline", cell(row.baseline, &results::Baseline::name)},
      {"baseline_one_thread", cell(row.baseline, &results::Baseline::one_thread)},
      {"baseline_all_threads", cell(row.baseline, &results::Baseline::all_threads)},
      {"reference", cell(row.check, &results::Check::reference)},
      {"checked", cell(row.check, &results::Check::checked)},
      {"total", cell(row.check, &results::Check::total)},
      {"wrong", cell(row.check, &results::Check::wrong)},
      {"check_scope", cell(row.check, &results::Check::scope)},
      {"compile_time", cell(row.kernel, &results::Kernel::compile_time)},
      {"registers", cell(row.kernel, &results::Kernel::registers)},
      {"shared_bytes", cell(row.kernel, &results::Kernel::shared_bytes)},
      {"occupancy", cell(row.kernel, &results::Kernel::occupancy)},
      {"message", cell(row.message)},
      {"warnings", cell(fmt::to_string(fmt::join(row.warnings, " | ")))},
      {"complete", cell(document.complete)},
      {"notes", cell(fmt::to_string(fmt::join(row.notes, " | ")))},
      {"upload_time", cell(row.transfers, &results::Transfers::upload_time)},
      {"download_time", cell(row.transfers, &results::Transfers::download_time)},
      {"memory_share", cell(row.rate, &results::Rate::memory_share)},
      {"max_ulp", cell(row.accuracy, &results::Accuracy::max_ulp)},
      {"max_ulp_at", row.accuracy ? cell(fmt::to_string(fmt::join(row.accuracy->at, " "))) : ""},
      {"ulp_bound", cell(row.accuracy, &results::Accuracy::bound)},
      {"mean_ulp", cell(row.accuracy, &results::Accuracy::mean_ulp)},
      {"max_absolute", cell(row.accuracy, &results::Accuracy::max_absolute)},
      {"correctly_rounded", cell(row.accuracy, &results::Accuracy::correctly_rounded)},
      {"inputs", cell(row.accuracy, &results::Accuracy::inputs)},
      {"exhaustive", cell(row.accuracy, &results::Accuracy::exhaustive)},
      {"precise_rate", cell(comparison(row, results::Comparison::precise))},
      {"loop_rate", cell(comparison(row, results::Comparison::loop_alone))},
      {"watts", cell(row.energy, &results::Energy::watts)},
      {"idle_watts", cell(row.energy, &results::Energy::idle_watts)},
      {"energy_per_unit", cell(row.energy, &results::Energy::per_unit)},
      {"energy_rate", cell(row.energy, &results::Energy::rate)},
      {"marginal", cell(energy.marginal, &results::Estimate::value)},
      {"marginal_low", cell(energy.marginal, &results::Estimate::low)},
      {"marginal_high", cell(energy.marginal, &results::Estimate::high)},
      {"base_watts", cell(energy.base_watts, &results::Estimate::value)},
      {"instructions", cell(fmt::to_string(fmt::join(row.instructions, " | ")))},
      {"verdict", device.health ? name_of(device.health->verdict) : ""},
      {"bits", cell(row.accuracy, &results::Accuracy::bits)},
      {"reference_bits", cell(row.accuracy, &results::Accuracy::reference_bits)},
      {"launches", cell(row.check, &results::Check::launches)},
      {"input_sets", cell(row.check, &results::Check::input_sets)},
      {"time_host", cell(row.time, &results::Time::host)},
      {"reference_time", cell(row.reference_time)},
      {"speedup", cell(row.speedup, &results::Estimate::value)},
      {"speedup_low", cell(row.speedup, &results::Estimate::low)},
      {"speedup_high", cell(row.speedup, &results::Estimate::high)}};
}

}  // namespace

std::string to_csv(const results::Document& document) {
  std::string text;
  for (const auto& [title, unused] : columns(document, {}, {})) text += fmt::format("{},", title);
  text.back() = '\n';
  const auto rows = rows_by_device(document);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Row* row : rows[i]) {
      for (const auto& [unused, value] : columns(document, document.devices[i], *row))
        (text += value) += ',';
      text.back() = '\n';
    }
  }
  return text;
}

std::string trace_csv(const results::Energy& energy) {
  std::string text = "time,watts,instant_watts,celsius,clock_hz,in_window\n";
  for (const auto& [time, watts, instant_watts, celsius, clock_hz] : energy.trace) {
    // A sample stands for the step that it ends. Half of one allows for rounding.
    const double margin = energy.trace.back().time / static_cast<double>(2 * energy.trace.size());
    const bool inside = time > energy.start + margin && time < energy.start + energy.time + margin;
    text += fmt::format("{},{},{},{},{},{}\n", time, cell(watts), cell(instant_watts),
                        cell(celsius), cell(clock_hz), inside);
  }
  return text;
}

}  // namespace kerngauge::report
