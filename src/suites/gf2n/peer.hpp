// Another library's way to do a task, on the CPU. It shares no code with ours.
#pragma once

#include <functional>
#include <string>

#include "suites/gf2n/task.hpp"

namespace kerngauge::suites::gf2n {

/// Some elements in the peer's own form, so that converting them is not timed. For one thread.
struct PeerBatch {
  std::function<void()> run;
  std::function<void(ByteSpan packed)> results;
};

struct Peer {
  std::string name;
  /// Takes packed operands; `b` is empty if there is only one. It is called from many threads.
  std::function<PeerBatch(ConstByteSpan a, ConstByteSpan b)> load;
};

/// An element with no inverse gives zero.
Peer ntl_peer(const Task& task);
/// Nothing where OpenSSL cannot do the task, or is far too slow to matter.
std::optional<Peer> openssl_peer(const Task& task);

}  // namespace kerngauge::suites::gf2n
