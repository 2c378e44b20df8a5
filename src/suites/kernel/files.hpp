// The files that a spec leads to.
#pragma once

#include "suites/kernel/npy.hpp"
#include "suites/kernel/options.hpp"
#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// Without a byte-order mark or carriage returns. Throws InvalidArgument with the file and the
/// cause.
std::string read_text(const std::filesystem::path& path, std::uint64_t most_bytes);

/// The same for a file of any bytes.
std::string read_bytes(const std::filesystem::path& path, std::uint64_t most_bytes);

struct TracedSource {
  device::Source source;
  std::string all_text;                      ///< Its own, and that of its includes.
  std::vector<std::filesystem::path> files;  ///< Itself, and all that it may include.
};

/// Its includes are looked for beside each file, in the options' folders, and in the current
/// folder.
TracedSource read_source(const std::filesystem::path& path, device::Language language,
                         const CompilerOptions& options);
/// Gives nothing for a suffix that does not tell.
std::optional<device::Language> language_by_suffix(const std::filesystem::path& path);

NpyHeader header_of(const DataFile& file);
Values values_of(const DataFile& file);

}  // namespace kerngauge::suites::kernel
