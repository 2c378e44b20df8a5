// Reading the launches of a spec: the kernel's, and those of its reference.
#pragma once

#include <map>

#include "suites/kernel/placeholders.hpp"

namespace kerngauge::suites::kernel {

/// A source that has been read with its includes.
struct ReadSource {
  std::shared_ptr<const device::Source> source;
  std::shared_ptr<const SourceText> text;
  std::vector<std::filesystem::path> files;
};

/// The variants of a spec share it, so that each source is read once for each list of options.
using SourceCache = std::map<std::vector<std::string>, ReadSource>;

/// Gives the spec its steps and its reference, and adds their files. It must have its arguments.
void read_steps(const TomlTable& root, Placeholders& placeholders, SourceCache& cache, Spec& spec);

/// Refuses a step whose source lacks its kernel, unless macros could make up the name.
void require_kernels(const Spec& spec);

}  // namespace kerngauge::suites::kernel
