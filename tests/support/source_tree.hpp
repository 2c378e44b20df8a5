// Where the checkout lies.
#pragma once

#include <filesystem>

namespace kerngauge::test {

/// A path in the checkout that the tests were built from. It may not exist on another machine.
std::filesystem::path source_path(const std::filesystem::path& relative);

}  // namespace kerngauge::test
