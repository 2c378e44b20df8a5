#include <fmt/format.h>

#include "cli/commands.hpp"
#include "suites/kernel/first_spec.hpp"

namespace kerngauge::cli {

ExitStatus init_command(const Tuning& asked) {
  const std::filesystem::path spec = asked.spec == "-" ? "" : asked.spec;
  const std::string text =
      suites::kernel::first_spec(*asked.init, asked.kernel, spec.parent_path());
  if (spec.empty()) {
    fmt::print("{}", text);
    return all_well;
  }
  // The x makes it fail if the file exists.
  std::FILE* const file = std::fopen(spec.c_str(), "wx");
  if (file == nullptr)
    throw InvalidArgument(
        fmt::format("cannot make '{}': {}", asked.spec, std::generic_category().message(errno)));
  const bool is_written = std::fputs(text.c_str(), file) >= 0;
  if (std::fclose(file) == 0 && is_written) return all_well;
  std::filesystem::remove(spec);
  throw Error(fmt::format("cannot write '{}'", asked.spec));
}

}  // namespace kerngauge::cli
