#include "cli/traces.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "cli/screen.hpp"
#include "report/csv.hpp"
#include "system/atomic_file.hpp"

namespace kerngauge::cli {

Traces::Traces(const std::optional<std::string>& folder) : folder_(folder) {
  if (!folder) return;
  if (folder->empty() || folder->starts_with('-'))
    throw InvalidArgument(fmt::format("--traces needs the name of a folder, not '{}'", *folder));
  try {
    create_directories(*folder_);
    system::check_replaceable(*folder_ / "trace.csv");
  } catch (const std::system_error& error) {
    throw InvalidArgument(
        fmt::format("cannot write traces to '{}': {}", *folder, error.code().message()));
  }
}

void Traces::add_last_row(const results::Document& document) {
  const results::Row& row = document.results.back();
  if (!folder_ || !row.energy) return;
  std::string name =
      fmt::format("{:03}-{}-{}.csv", document.results.size() - 1, row.device, row.benchmark);
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == ':'; }, '-');
  try {
    system::replace_file(*folder_ / name, report::trace_csv(*row.energy));
  } catch (const std::system_error& error) {
    complain(
        fmt::format("cannot write '{}': {}", (*folder_ / name).string(), error.code().message()));
    all_written_ = false;
  }
}

}  // namespace kerngauge::cli
