// A small kernel with its spec, to be spoilt in many ways, and .npy files.
#pragma once

#include <fmt/format.h>

#include <vector>

#include "kernel/doubling.cl.hpp"
#include "kernel/variables.cu.hpp"
#include "support/process.hpp"
#include "support/source_tree.hpp"

namespace kerngauge::test {

inline const std::filesystem::path examples = source_path("examples/kernels");

inline const std::string doubling_spec = R"(source = "k.cl"
kernel = "doubling"
global = "n"
local = "block"
options = ["-Imy headers"]
work = { bytes = "12 * n" }

[axes]
n = [100]
FAULT = [0]
block = [32]
[[arg]]
name = "n"
type = "u32"

[[arg]]
name = "x"
type = "f32"
count = "n"
fill = [-1.0, 1.0]
[[arg]]
name = "y"
type = "f32"
count = "n"
fill = "i"
expect = "2 * x + y"
tolerance = { ulp = 1 }
)";

using Edits = std::vector<std::pair<std::string, std::string>>;

/// With the first of each text replaced.
inline std::string edited(std::string spec, const Edits& edits) {
  for (const auto& [from, to] : edits) spec.replace(spec.find(from), from.size(), to);
  return spec;
}

/// As k.toml.
inline void write_doubling(const Sandbox& box, const Edits& edits = {}) {
  write_file(box / "k.toml", edited(doubling_spec, edits));
  write_file(box / "k.cl", std::string(embedded::kernel_doubling.text));
  std::filesystem::create_directories(box / "my headers");
  write_file(box / "my headers/factor.h", "#define FACTOR 2\n");
}

inline const std::string look_up_spec = R"(source = "k.cu"
kernel = "look_up<float>"
global = "n"
local = 32
arg = [
  { name = "n", type = "i32", value = 100 },
  { name = "x", type = "f32", count = "n", fill = [-1, 1] },
  { name = "table", symbol = true, type = "f32", count = 8, fill = [1, 2] },
  { name = "scale", symbol = true, type = "f32", value = 4 },
  { name = "counter", symbol = "launches", type = "u32", count = 1, fill = 7, expect = 8 },
  { name = "y", type = "f32", count = "n", expect = "(4 + i % 2 * 4) * table[i % 8] * x", tolerance.ulp = 1 },
]
)";

/// As k.toml.
inline void write_look_up(const Sandbox& box, const Edits& edits = {}) {
  write_file(box / "k.toml", edited(look_up_spec, edits));
  write_file(box / "k.cu", std::string(embedded::kernel_variables));
}

template <class Value>
std::string npy(const std::string& type, const std::string& shape, const std::vector<Value>& values,
                const char* fortran = "False") {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", type, fortran, shape);
  return fmt::format("\x93NUMPY\x01{0}\x76{0}{1:117}\n{2}", '\0', header,
                     std::string_view(reinterpret_cast<const char*>(values.data()),
                                      values.size() * sizeof(Value)));
}

}  // namespace kerngauge::test
