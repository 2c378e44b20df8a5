#include "cli/destination.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <boost/scope_exit.hpp>
#include <climits>
#include <csignal>
#include <thread>

#include "cli/signals.hpp"
#include "system/atomic_file.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::cli {
namespace fs = std::filesystem;
namespace {

using FileFacts = struct stat;
constexpr std::chrono::milliseconds pipe_poll{50};

[[noreturn]] void fail_with(int error) { throw std::system_error(error, std::generic_category()); }

std::pair<std::uint64_t, std::uint64_t> identity_of(const FileFacts& facts) {
  return {facts.st_dev, facts.st_ino};
}

/// The file that a name leads to, whether or not it exists yet; so a link stays a link. It is
/// nothing if the name leads through a descriptor, whose file is someone's log and not ours to
/// replace.
std::optional<fs::path> target_of(const std::string& name) {
  fs::path path = fs::absolute(name);
  for (; fs::is_symlink(path); path = path.parent_path() / fs::read_symlink(path)) {
    struct statfs system{};
    if (statfs(path.parent_path().c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
      return std::nullopt;
  }
  return fs::weakly_canonical(path);
}

/// A reader that is only slow still gets its second after the signal.
void give_up_if_signalled(const Stopwatch& stalled) {
  if (is_signalled() && stalled.elapsed() > Seconds(1)) fail_with(EINTR);
}

/// A FIFO cannot be opened until it has a reader.
int opened_to_append(const fs::path& path) {
  for (const Stopwatch stalled;; std::this_thread::sleep_for(pipe_poll)) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0) return descriptor;
    if (const int error = errno; error != ENXIO || !fs::is_fifo(path)) fail_with(error);
    give_up_if_signalled(stalled);
  }
}

/// A pipe that polls as ready takes PIPE_BUF bytes without blocking.
void write_all(int descriptor, std::string_view text) {
  for (Stopwatch stalled; !text.empty(); give_up_if_signalled(stalled)) {
    pollfd watched{.fd = descriptor, .events = POLLOUT};
    if (poll(&watched, 1, pipe_poll.count()) <= 0) continue;
    const ssize_t count =
        write(descriptor, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (count < 0 && errno != EAGAIN && errno != EINTR) fail_with(errno);
    if (count <= 0) continue;
    text.remove_prefix(static_cast<std::size_t>(count));
    stalled = {};
  }
}

}  // namespace

void let_failed_writes_show() {
  std::signal(SIGXFSZ, SIG_IGN);
  // Each takes the lowest free number. Writes to standard output then still fail.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

Destination::Destination(const std::string& name) : path_(name) {
  FileFacts facts{};
  const bool exists =
      (name == "-" ? fstat(STDOUT_FILENO, &facts) : stat(name.c_str(), &facts)) == 0;
  if (!exists && errno != ENOENT) fail_with(errno);
  if (exists) identity_ = identity_of(facts);
  const std::optional<fs::path> target = name == "-" ? std::nullopt : target_of(name);
  // Many programs may have /dev/null open, and that makes it none of their streams.
  for (const int standard : {STDERR_FILENO, STDOUT_FILENO}) {
    if (FileFacts open{}; fstat(standard, &open) == 0 && identity_of(open) == identity_ &&
                          !(target && S_ISCHR(open.st_mode)))
      descriptor_ = standard;
  }
  if (descriptor_) return;
  is_replaced_ = target && (!exists || S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode));
  if (is_replaced_) {
    path_ = *target;
    system::check_replaceable(path_);
  } else if (access(name.c_str(), W_OK) != 0) {
    fail_with(errno);
  }
}

bool Destination::would_change(const fs::path& input) const {
  FileFacts facts{};
  return (input == "-" ? fstat(STDIN_FILENO, &facts) : stat(input.c_str(), &facts)) == 0 &&
         S_ISREG(facts.st_mode) && identity_of(facts) == identity_;
}

bool Destination::is_same_as(const Destination& other) const {
  return identity_ ? identity_ == other.identity_ : path_ == other.path_;
}

void Destination::write(std::string_view text) const {
  if (is_replaced_) return system::replace_file(path_, text);
  if (descriptor_) return write_all(*descriptor_, text);
  const int descriptor = opened_to_append(path_);
  BOOST_SCOPE_EXIT_ALL(&) { close(descriptor); };
  write_all(descriptor, text);
}

}  // namespace kerngauge::cli
