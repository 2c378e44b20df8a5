#include "system/spawn.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace kerngauge::system {

namespace {

/// The child has its end of the socket under each of `descriptors`.
Child spawn_with(const char* file, std::vector<std::string> arguments,
                 std::initializer_list<int> descriptors) {
  const auto failure = [&](int error) {
    return std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
  };
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw failure(errno);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : descriptors)
    posix_spawn_file_actions_adddup2(&actions, ends[1], descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t id = 0;
  const int error = posix_spawnp(&id, file, &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return {id, ends[0]};
  close(ends[0]);
  throw failure(error);
}

}  // namespace

Child spawn(const char* file, std::vector<std::string> arguments) {
  return spawn_with(file, std::move(arguments), {child_descriptor});
}

std::string output_of(std::vector<std::string> arguments) {
  const std::string file = arguments.at(0);
  const Child child = spawn_with(file.c_str(), std::move(arguments), {STDERR_FILENO});
  std::string output;
  std::array<char, 4096> piece{};
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(child.socket, piece.data(), piece.size()))) {
    if (count < 0) break;
    output.append(piece.data(), static_cast<std::size_t>(count));
  }
  close(child.socket);
  TEMP_FAILURE_RETRY(waitpid(child.id, nullptr, 0));
  return output;
}

}  // namespace kerngauge::system
