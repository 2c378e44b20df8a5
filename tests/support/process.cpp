#include "support/process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "system/stopwatch.hpp"

namespace kerngauge::test {
namespace fs = std::filesystem;

fs::path program_path(const std::string& name) {
  return (fs::read_symlink("/proc/self/exe").parent_path() / name).lexically_normal();
}

std::string read_file(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void write_file(const fs::path& path, const std::string& contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  for (const Stopwatch watch; watch.elapsed() < 1min; std::this_thread::sleep_for(10ms)) {
    if (condition()) return true;
  }
  return false;
}

Sandbox::Sandbox() {
  std::string pattern = fs::temp_directory_path() / "kerngauge-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

pid_t Sandbox::start(const std::string& command) const {
  std::string shell = "/bin/bash";
  std::string option = "-c";
  std::string script =
      fmt::format("cd '{}'; export PATH='{}':$PATH; exec </dev/null >.out 2>.err; {}",
                  folder_.string(), program_path(".").string(), command);
  const std::array<char*, 4> arguments{shell.data(), option.data(), script.data(), nullptr};
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, shell.c_str(), nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), shell);
  return id;
}

Outcome Sandbox::wait(pid_t shell) const {
  int status = 0;
  waitpid(shell, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(folder_ / ".out"), read_file(folder_ / ".err")};
}

}  // namespace kerngauge::test
