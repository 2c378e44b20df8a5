// Calls from an interpreter of their own, whose side is python/kerngauge/_caller.py.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <kerngauge/error.hpp>

#include "suites/call/caller.hpp"
#include "system/spawn.hpp"

namespace kerngauge::suites::call {
namespace {

/// With -m, a file in the working folder could stand in for a module.
constexpr const char* start =
    "import sys; sys.path[:] = filter(None, sys.path); from kerngauge._caller import serve; "
    "serve(*sys.argv[1:])";

class PythonCaller final : public Caller {
 public:
  PythonCaller(const char* python, const Sums& sums)
      : out_(sums.out),
        child_(system::spawn(
            python, {python, "-c", start, sums.device.info().id, std::to_string(sums.degree),
                     std::to_string(sums.calls), sums.makes_new ? "new" : "given"})) {}
  ~PythonCaller() override {
    close(child_.socket);
    waitpid(child_.id, nullptr, 0);
  }

  void tell(ConstByteSpan bytes) const {
    require_whole(send(child_.socket, bytes.data(), bytes.size(), MSG_NOSIGNAL), bytes.size());
  }

  void make_calls() override { ask('c', 1); }
  void spoil() override { ask('s', 1); }
  void deliver() override { out_.upload(ask('r', out_.size())); }

 private:
  Bytes ask(std::uint8_t request, std::size_t answer_bytes) const {
    tell({&request, 1});
    Bytes answer(answer_bytes);
    require_whole(recv(child_.socket, answer.data(), answer.size(), MSG_WAITALL), answer.size());
    return answer;
  }

  static void require_whole(ssize_t moved, std::size_t wanted) {
    if (std::cmp_not_equal(moved, wanted))
      throw Error(
          "Python left before its calls were done; the command shows why on standard error");
  }

  Buffer out_;
  system::Child child_;
};

}  // namespace

std::unique_ptr<Caller> python_caller(const Sums& sums) {
  const char* const python = std::getenv("KERNGAUGE_PYTHON");
  if (python == nullptr || *python == '\0') {
    throw Unsupported(
        "this needs the Python package: use the kerngauge that pip installs, or name its "
        "interpreter in KERNGAUGE_PYTHON");
  }
  auto caller = std::make_unique<PythonCaller>(python, sums);
  caller->tell(sums.a);
  caller->tell(sums.b);
  caller->spoil();  // Its answer shows that Python has started, which must not be timed.
  return caller;
}

}  // namespace kerngauge::suites::call
