// Replacing a file so that a reader, or a crash, sees the old contents or the new.
#pragma once

#include <filesystem>
#include <string_view>

namespace kerngauge::system {

/// Throws std::system_error, and leaves the old file, if the new one cannot be written whole.
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// Throws what `replace_file` would for want of a folder or a permission, and changes nothing.
void check_replaceable(const std::filesystem::path& path);

}  // namespace kerngauge::system
