// Reading a spec, and all the files that it leads to.
#pragma once

#include "suites/kernel/spec.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::suites::kernel {

/// With `run`, the spec's Python reference is started, which runs the user's file.
enum class Python : std::uint8_t { run, leave };

/// Throws InvalidArgument with the file and the line.
Spec read_spec(const std::filesystem::path& path, Python python = Python::run,
               Seconds timeout = Seconds(30));

}  // namespace kerngauge::suites::kernel
