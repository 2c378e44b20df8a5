// The files that a spec leads to.
#pragma once

#include "suites/kernel/npy.hpp"
#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// Without a byte-order mark or carriage returns. Throws InvalidArgument with the file and the
/// cause.
std::string read_text(const std::filesystem::path& path, std::uint64_t most_bytes);

/// Its includes are looked for beside each file, and in the folders that `options` name. Beside it
/// stands its text with theirs.
std::pair<device::Source, std::string> read_source(const std::filesystem::path& path,
                                                   const std::vector<std::string>& options);

NpyHeader header_of(const DataFile& file);
Values values_of(const DataFile& file);

}  // namespace kerngauge::suites::kernel
