#include "device/program.hpp"

#include <fmt/format.h>

#include <chrono>

#include "device/apis.hpp"
#include "device/prelude.cl.hpp"

namespace kerngauge::device {

// Each launch finds its kernel by these, so they make no string but the one.

std::string describe(const Program& program) {
  std::string text;
  text.reserve(256);
  text += program.entry;
  for (const auto& [name, value] : program.names)
    text.append(" ").append(name).append("=").append(value);
  for (const auto& [name, value] : program.macros)
    text.append(" ").append(name).append("=").append(fmt::format_int(value).c_str());
  for (const std::string& option : program.options) text.append(" ").append(option);
  return text;
}

std::string identity(const Program& program) {
  std::string text = describe(program);
  for (const unsigned number : {program.block, program.resident_blocks, program.pool_bytes})
    text.append(" ").append(fmt::format_int(number).c_str());
  if (!program.source) return text;
  text.append(" ").append(program.source->fingerprint);
  if (program.is_reference) text.append(" reference");
  return text;
}

std::vector<std::string> options_for(const Program& program) {
  std::vector<std::string> options = program.options;
  if (program.source)
    options.push_back(fmt::format(
        "-I{}", std::filesystem::absolute(program.source->path).parent_path().string()));
  return options;
}

std::string source_text(const Program& program, const DeviceInfo& device) {
  std::string text;
  const auto define = [&](std::string_view name, const auto& value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  const auto append = [&](const KernelFile& file) {
    text += fmt::format("#line 1 \"{}\"\n{}", file.path, file.text);
  };
  const Source* const own = program.source.get();
  const bool in_dialect = own == nullptr || own->language == Language::shared_dialect;
  if (in_dialect) {
    define("KG_SM", device.compute_capability);
    define("KG_GPU", device.is_gpu ? 1 : 0);
    define("KG_STARTS_EARLY", can_start_early(device) ? 1 : 0);
    define("KG_BLOCK", program.block);
    define("KG_RESIDENT_BLOCKS", program.resident_blocks);
    // A user's other kernel may have a pool, and no array may be empty.
    define("KG_POOL_BYTES", own != nullptr ? std::max(program.pool_bytes, 4U) : program.pool_bytes);
  }
  if (own == nullptr)
    text += fmt::format("#define KG_ENTRY {0}\n#define KG_ENTRY_{0}\n", program.entry);
  for (const auto& [name, value] : program.macros) define(name, value);
  // The prelude comes before a user's macros, which may take any name.
  if (own != nullptr && in_dialect) append(embedded::device_prelude);
  for (const auto& [name, value] : program.names) define(name, value);
  if (own == nullptr) append(embedded::device_prelude);
  for (const auto& file : program.files) append(file);
  if (own != nullptr) {
    // Caches, the drivers' too, see a changed include only by this.
    define("KG_FINGERPRINT", own->fingerprint);
    static const auto this_run = std::chrono::system_clock::now().time_since_epoch().count();
    if (!own->is_traced) define("KG_RUN", this_run);
    std::string path = own->path.string();
    std::erase_if(path, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
    append({path, own->text + "\n"});
  }
  return text;
}

}  // namespace kerngauge::device
