// How fast the other libraries do a row's work.
#pragma once

#include "measure/pool.hpp"
#include "suites/gf2n/peer.hpp"

namespace kerngauge::suites::gf2n {

using measure::Pool;

PeerBatch load(const Peer& peer, const Pool& pool, std::uint64_t first, std::uint64_t count);

/// The faster peer on all threads, for a row of `count` items that together are `amount`. Each is
/// held against the pool's results. A row with fewer items than threads uses only that many.
results::Baseline time_peers(const std::vector<Peer>& peers, const Pool& pool, std::uint64_t count,
                             double amount);

}  // namespace kerngauge::suites::gf2n
