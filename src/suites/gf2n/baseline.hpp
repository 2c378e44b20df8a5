// How fast the other libraries do a row's work.
#pragma once

#include "results/results.hpp"
#include "suites/gf2n/peer.hpp"

namespace kerngauge::suites::gf2n {

/// Packed operands, and NTL's results for them.
struct Pool {
  std::size_t element_bytes;
  Bytes a, b, results;

  [[nodiscard]] std::uint64_t size() const { return a.size() / element_bytes; }
  [[nodiscard]] ConstByteSpan part(ConstByteSpan all, std::uint64_t first,
                                   std::uint64_t count) const {
    return all.empty() ? all : all.subspan(first * element_bytes, count * element_bytes);
  }
  [[nodiscard]] PeerBatch load(const Peer& peer, std::uint64_t first, std::uint64_t count) const {
    return peer.load(part(a, first, count), part(b, first, count));
  }
};

/// The faster peer on all threads, for a row of `count` items that together are `amount`. Each is
/// held against the pool's results. A row with fewer items than threads uses only that many.
results::Baseline time_peers(const std::vector<Peer>& peers, const Pool& pool, std::uint64_t count,
                             double amount);

}  // namespace kerngauge::suites::gf2n
