// From the words of a command line to benchmarks and devices. Each call throws InvalidArgument for
// a word that names nothing.
#pragma once

#include <string>
#include <vector>

#include "suites/benchmark.hpp"

namespace kerngauge::run {

using Benchmarks = std::vector<const suites::Benchmark*>;

/// In the catalog's order; all of them if there is no pattern. A pattern is a glob on the whole
/// name, on the suite, or on the name within its suite.
Benchmarks select_benchmarks(const suites::Catalog& catalog,
                             const std::vector<std::string>& patterns);

/// Whether a pattern is the benchmark's own name, with or without its suite.
bool is_named_exactly(const suites::Benchmark& benchmark, const std::vector<std::string>& patterns);

/// The best device if there is no id; "all" stands for every one.
std::vector<DeviceInfo> select_devices(const std::vector<std::string>& ids);

}  // namespace kerngauge::run
