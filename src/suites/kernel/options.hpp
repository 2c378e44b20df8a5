// A spec's compiler options, as the compiler will part them and look for files by them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kerngauge::suites::kernel {

struct CompilerOptions {
  /// `typed` may hold several options in one text. A folder after -I starts at `spec_folder`.
  CompilerOptions(const std::vector<std::string>& typed, const std::filesystem::path& spec_folder,
                  bool is_cuda);

  std::vector<std::string> options;            ///< One in each text.
  std::vector<std::filesystem::path> folders;  ///< Those that are searched for includes.
  std::vector<std::string> includes;           ///< Files that an option itself includes.
};

/// Windows parts folders by backslashes.
std::filesystem::path path_in(std::string text, const std::filesystem::path& folder);

}  // namespace kerngauge::suites::kernel
