#include "report/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kerngauge::report {
namespace {

using results::Row;

template <class T>
Exact exact(const T& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? exact(*value) : Exact();
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return fmt::to_string(fmt::join(value, " | "));
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_same_v<T, unsigned>) {
    return std::uint64_t{value};
  } else {
    return value;
  }
}

/// Follows the members, of which all but the last are optional records.
Exact along(const auto& record, auto member, auto... deeper) {
  if constexpr (sizeof...(deeper) == 0) {
    return exact(record.*member);
  } else {
    return record.*member ? along(*(record.*member), deeper...) : Exact();
  }
}

auto of_row(auto... members) {
  return [=](const PlacedRow& placed) { return along(placed.row, members...); };
}

auto of_device(auto... members) {
  return [=](const PlacedRow& placed) { return along(placed.device, members...); };
}

auto rate_compared(const char* name) {
  return [=](const PlacedRow& placed) {
    const auto found = std::ranges::find(placed.row.comparisons, name, &results::Comparison::name);
    return found == placed.row.comparisons.end() ? Exact() : found->rate;
  };
}

Exact exact_params(const PlacedRow& placed) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : placed.row.params)
    parts.push_back(axis + "=" +
                    std::visit([](const auto& v) { return fmt::format("{}", v); }, value));
  return fmt::to_string(fmt::join(parts, " "));
}

Exact worst_arguments(const PlacedRow& placed) {
  return placed.row.accuracy ? fmt::to_string(fmt::join(placed.row.accuracy->at, " ")) : Exact();
}

}  // namespace

const std::vector<Column>& columns() {
  using namespace results;
  // clang-format off
  static const std::vector<Column> table{
      {"benchmark", of_row(&Row::benchmark)},
      {"host", of_row(&Row::host)},
      {"device", of_row(&Row::device)},
      {"device_name", of_device(&results::Device::name)},
      {"params", exact_params},
      {"status", of_row(&Row::status)},
      {"rate", of_row(&Row::rate, &Rate::value),
       Look{0, rate_cell, {"rate", "rate", "rate"}, 13, "rate"}},
      {"unit", of_row(&Row::rate, &Rate::unit)},
      {"limit", of_row(&Row::rate, &Rate::limit),
       Look{2, share_cell, {"limit", "limit", "limit"}, 7, "of limit"}},
      {"limit_basis", of_row(&Row::rate, &Rate::limit_basis)},
      {"time_median", of_row(&Row::time, &Time::median)},
      {"time_low", of_row(&Row::time, &Time::low),
       Look{1, interval_cell, {"95%", "95%", "95%"}, 6, "95%"}},
      {"time_high", of_row(&Row::time, &Time::high)},
      {"clock", of_row(&Row::time, &Time::clock)},
      {"baseline", of_row(&Row::baseline, &Baseline::name)},
      {"baseline_one_thread", of_row(&Row::baseline, &Baseline::one_thread)},
      {"baseline_all_threads", of_row(&Row::baseline, &Baseline::all_threads),
       Look{3, over_cpu_cell, {"vs CPU", nullptr, nullptr}, 6, "vs CPU"}},
      {"reference", of_row(&Row::check, &Check::reference)},
      {"checked", of_row(&Row::check, &Check::checked)},
      {"total", of_row(&Row::check, &Check::total)},
      {"wrong", of_row(&Row::check, &Check::wrong)},
      {"check_scope", of_row(&Row::check, &Check::scope)},
      {"compile_time", of_row(&Row::kernel, &Kernel::compile_time)},
      {"registers", of_row(&Row::kernel, &Kernel::registers)},
      {"shared_bytes", of_row(&Row::kernel, &Kernel::shared_bytes)},
      {"occupancy", of_row(&Row::kernel, &Kernel::occupancy)},
      {"message", of_row(&Row::message)},
      {"warnings", of_row(&Row::warnings)},
      {"complete", [](const PlacedRow& placed) { return Exact(placed.document.complete); }},
      {"notes", of_row(&Row::notes)},
      {"upload_time", of_row(&Row::transfers, &Transfers::upload_time)},
      {"download_time", of_row(&Row::transfers, &Transfers::download_time)},
      {"memory_share", of_row(&Row::rate, &Rate::memory_share)},
      {"max_ulp", of_row(&Row::accuracy, &Accuracy::max_ulp),
       Look{7, ulp_cell, {nullptr, "worst ULP", "ULP"}, 4, "worst ULP"}, "max_ulp"},
      {"max_ulp_at", worst_arguments},
      {"ulp_bound", of_row(&Row::accuracy, &Accuracy::bound)},
      {"mean_ulp", of_row(&Row::accuracy, &Accuracy::mean_ulp)},
      {"max_absolute", of_row(&Row::accuracy, &Accuracy::max_absolute),
       Look{8, absolute_cell, {nullptr, nullptr, "abs"}, 5, "worst absolute"}, "max_absolute"},
      {"correctly_rounded", of_row(&Row::accuracy, &Accuracy::correctly_rounded)},
      {"inputs", of_row(&Row::accuracy, &Accuracy::inputs)},
      {"exhaustive", of_row(&Row::accuracy, &Accuracy::exhaustive)},
      {"precise_rate", rate_compared(results::Comparison::precise),
       Look{5, over_precise_cell, {nullptr, "vs precise", nullptr}, 10, "vs precise"}},
      {"loop_rate", rate_compared(results::Comparison::loop_alone),
       Look{4, loop_cell, {nullptr, "loop", nullptr}, 4, "loop"}},
      {"watts", of_row(&Row::energy, &Energy::watts), {}, "watts"},
      {"idle_watts", of_row(&Row::energy, &Energy::idle_watts)},
      {"energy_per_unit", of_row(&Row::energy, &Energy::per_unit), {}, "joules_per_unit"},
      {"energy_rate", of_row(&Row::energy, &Energy::rate)},
      {"marginal", of_row(&Row::energy, &Energy::marginal, &Estimate::value)},
      {"marginal_low", of_row(&Row::energy, &Energy::marginal, &Estimate::low)},
      {"marginal_high", of_row(&Row::energy, &Energy::marginal, &Estimate::high)},
      {"base_watts", of_row(&Row::energy, &Energy::base_watts, &Estimate::value)},
      {"instructions", of_row(&Row::instructions)},
      {"verdict", of_device(&results::Device::health, &Health::verdict)},
      {"bits", of_row(&Row::accuracy, &Accuracy::bits),
       Look{6, bits_cell, {nullptr, nullptr, "bits"}, 4, "correct bits"}, "bits"},
      {"reference_bits", of_row(&Row::accuracy, &Accuracy::reference_bits)},
      {"launches", of_row(&Row::check, &Check::launches)},
      {"input_sets", of_row(&Row::check, &Check::input_sets)},
      {"time_host", of_row(&Row::time, &Time::host)},
      {"reference_time", of_row(&Row::reference_time)},
      {"speedup", of_row(&Row::speedup, &Estimate::value)},
      {"speedup_low", of_row(&Row::speedup, &Estimate::low)},
      {"speedup_high", of_row(&Row::speedup, &Estimate::high)},
      {"throttles", of_row(&Row::throttles)},
      {"limit_is_doubtful", of_row(&Row::rate, &Rate::limit_is_doubtful)},
      {"peak", of_row(&Row::rate, &Rate::peak, &Peak::value)},
      {"peak_resource", of_row(&Row::rate, &Rate::peak, &Peak::resource)},
      {"peak_benchmark", of_row(&Row::rate, &Rate::peak, &Peak::benchmark)},
      {"peak_is_own", of_row(&Row::rate, &Rate::peak, &Peak::is_own)},
      {"cycles", of_row(&Row::rate, &Rate::cycles)},
      {"energy_predicted", of_row(&Row::energy, &Energy::predicted)}};
  // clang-format on
  return table;
}

const std::vector<const Column*>& shown_columns() {
  static const std::vector<const Column*> shown = [] {
    std::vector<const Column*> some;
    for (const Column& column : columns()) {
      if (column.look) some.push_back(&column);
    }
    std::ranges::sort(some, {}, [](const Column* column) { return column->look->place; });
    return some;
  }();
  return shown;
}

std::vector<Look> looks_in(Layout layout) {
  std::vector<Look> looks;
  for (const Column* column : shown_columns()) {
    if (column->look->title_in(layout) != nullptr) looks.push_back(*column->look);
  }
  return looks;
}

}  // namespace kerngauge::report
