// Writing a first spec from a kernel's signature, for `kerngauge kernel --init`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kerngauge::suites::kernel {

/// The text of a spec that is to lie in `folder`. Each guess in it has a comment that says TODO.
/// Without a `kernel` it takes the source's first. Throws InvalidArgument if there is no such
/// kernel.
std::string first_spec(const std::filesystem::path& source,
                       const std::optional<std::string>& kernel,
                       const std::filesystem::path& folder);

}  // namespace kerngauge::suites::kernel
