#include "system/forks.hpp"

#include <pthread.h>

namespace kerngauge::system {
namespace {

std::atomic<int> forks = 0;

[[gnu::constructor]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++forks; });
}

}  // namespace

bool is_forked() { return forks != 0; }

void ThreadedStart::note() {
  if (int none = -1; generation_ == none) generation_.compare_exchange_strong(none, forks);
}

bool ThreadedStart::was_before_a_fork() const { return generation_ != -1 && generation_ != forks; }

}  // namespace kerngauge::system
