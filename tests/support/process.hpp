// Running the programs as a user does, in a folder of their own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>

namespace kerngauge::test {

/// A file beside this test program.
std::filesystem::path program_path(const std::string& name);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& contents);

/// Whether `condition` comes true within a minute.
bool eventually(const std::function<bool()>& condition);

struct Outcome {
  int status;  ///< 128 and the signal's number, if one ended it.
  std::string out;
  std::string err;
};

/// A temporary folder, and a shell in it that has the built programs on its PATH.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

  [[nodiscard]] Outcome run(const std::string& command) const { return wait(start(command)); }
  /// The shell leads a process group of its own.
  [[nodiscard]] pid_t start(const std::string& command) const;
  [[nodiscard]] Outcome wait(pid_t shell) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace kerngauge::test
