// A temporary folder for another program's files.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <kerngauge/error.hpp>
#include <optional>
#include <sstream>

namespace kerngauge::system {

/// It is deleted with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "kerngauge-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw Error("cannot make the folder " + path_ + "; set TMPDIR");
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + '/' + name; }

  /// Gives nothing if the file is missing or empty.
  [[nodiscard]] std::optional<std::string> read(const std::string& name) const {
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(*this / name, std::ios::binary).rdbuf())) return std::nullopt;
    return std::move(bytes).str();
  }

 private:
  std::string path_;
};

}  // namespace kerngauge::system
