#include "gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace kerngauge::python {
namespace {

// The GIL guards these.
unsigned calls_under_way = 0;
unsigned forks_waiting = 0;
/// A call may free an array, whose owner may run any Python code.
thread_local unsigned own_calls = 0;
thread_local unsigned own_forks = 0;

/// The calls that have not yet asked for the GIL back. At exit they never get it.
std::atomic<unsigned> calls_at_work = 0;
/// A daemon thread must not keep a program from ending.
constexpr std::chrono::seconds longest_wait_at_exit{5};

void let_others_run() {
  const ReleasedGil released;
  std::this_thread::sleep_for(std::chrono::microseconds(100));
}

}  // namespace

LibraryCall::Counted::Counted() {
  while (forks_waiting > 0 && own_calls == 0 && own_forks == 0) let_others_run();
  ++own_calls;
  ++calls_under_way;
  ++calls_at_work;
}

LibraryCall::Counted::~Counted() {
  --own_calls;
  --calls_under_way;
}

LibraryCall::~LibraryCall() { --calls_at_work; }

void LibraryCall::before_fork() {
  ++own_forks;
  ++forks_waiting;
  while (calls_under_way > own_calls) let_others_run();
}

void LibraryCall::after_fork(bool in_child) {
  --own_forks;
  forks_waiting = in_child ? 0 : forks_waiting - 1;
}

void LibraryCall::before_exit() {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_at_exit;
  while (calls_at_work > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace kerngauge::python
