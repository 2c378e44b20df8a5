#include "results/grouping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace kerngauge::results {

std::vector<Rows> rows_by_device(const Document& document) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  for (const Device& device : document.devices)
    places.try_emplace({device.host, device.id}, &device - document.devices.data());
  std::vector<Rows> rows(document.devices.size());
  for (const Row& row : document.results) rows[places.at({row.host, row.device})].push_back(&row);
  return rows;
}

bool has_several_hosts(const Document& document) {
  return std::ranges::any_of(document.devices, [&](const Device& device) {
    return device.host != document.devices[0].host;
  });
}

std::string model_of(const Device& device) {
  // A GPU that lacks units is faulty, but a processor is let in parts.
  return fmt::format("{} {} {}", device.id.substr(0, device.id.find(':')), device.name,
                     device.id == "cpu" ? device.compute_units.value_or(0) : 0);
}

bool is_default(const Row& row, const std::string& axis) {
  return std::ranges::find(row.defaults, axis) != row.defaults.end();
}

bool is_default_size(const Row& row, const std::string& axis) {
  constexpr std::array sizes{"addresses",  "bytes", "count", "inputs",
                             "iterations", "side",  "size",  "threads"};
  return std::ranges::count(sizes, axis) != 0 && is_default(row, axis);
}

std::string case_of(const Row& row, DefaultSizes sizes,
                    const std::function<bool(const std::string& axis)>& heeds) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : row.params) {
    if (heeds && !heeds(axis)) continue;
    std::string& part = parts.emplace_back(axis);
    if (sizes == DefaultSizes::count || !is_default_size(row, axis))
      part += std::visit([](const auto& plain) { return fmt::format("={}", plain); }, value);
  }
  std::ranges::sort(parts);
  return fmt::format("{}\n{}", row.benchmark, fmt::join(parts, "\n"));
}

}  // namespace kerngauge::results
