#include "system/atomic_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace kerngauge::system {
namespace fs = std::filesystem;
namespace {

/// A new file beside `target`, so that renaming it never crosses file systems.
class Draft {
 public:
  Draft(const fs::path& target, std::string_view contents)
      : path_(target.parent_path() /
              fmt::format(".kerngauge-{:x}-{:x}", getpid(), std::random_device()())) {
    std::ofstream file(path_, std::ios::binary);
    file << contents;
    file.close();
    if (!file) {
      const int cause = errno;
      unlink(path_.c_str());
      throw std::system_error(cause, std::generic_category());
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

void replace_file(const fs::path& path, std::string_view contents) {
  const Draft draft(path, contents);
  if (const auto old = fs::status(path); fs::exists(old)) {
    fs::permissions(draft.path(), old.permissions());
  }
  fs::rename(draft.path(), path);
}

void check_replaceable(const fs::path& path) {
  if (fs::is_directory(path)) throw std::system_error(EISDIR, std::generic_category());
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    throw std::system_error(errno, std::generic_category());
  }
  const Draft draft(path, "\n");
}

}  // namespace kerngauge::system
