#include "device/program.hpp"

#include <fmt/format.h>

#include "device/prelude.cl.hpp"

namespace kerngauge::device {

std::string describe(const Program& program) {
  std::string text = program.entry;
  for (const auto& [name, value] : program.names) text += fmt::format(" {}={}", name, value);
  for (const auto& [name, value] : program.macros) text += fmt::format(" {}={}", name, value);
  for (const std::string& option : program.options) text += fmt::format(" {}", option);
  return text;
}

std::string identity(const Program& program) {
  return fmt::format("{} {} {} {}", describe(program), program.block, program.resident_blocks,
                     program.pool_bytes);
}

std::string source_text(const Program& program, const DeviceInfo& device) {
  std::string text;
  const auto define = [&](std::string_view name, const auto& value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  const auto append = [&](const KernelFile& file) {
    text += fmt::format("#line 1 \"{}\"\n{}", file.path, file.text);
  };
  define("KG_SM", device.compute_capability);
  define("KG_GPU", device.is_gpu ? 1 : 0);
  define("KG_BLOCK", program.block);
  define("KG_RESIDENT_BLOCKS", program.resident_blocks);
  define("KG_POOL_BYTES", program.pool_bytes);
  text += fmt::format("#define KG_ENTRY {0}\n#define KG_ENTRY_{0}\n", program.entry);
  for (const auto& [name, value] : program.macros) define(name, value);
  for (const auto& [name, value] : program.names) define(name, value);
  append(embedded::device_prelude);
  for (const auto& file : program.files) append(file);
  return text;
}

}  // namespace kerngauge::device
