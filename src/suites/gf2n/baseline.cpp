#include "suites/gf2n/baseline.hpp"

#include <kerngauge/error.hpp>

#include "system/stopwatch.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::gf2n {
namespace {

constexpr Seconds long_enough{0.005};
constexpr Seconds too_long_to_repeat{0.2};
constexpr int repeats = 3;

/// Each thread takes the same few items again and again, in its cache, which is kind to the CPU.
Seconds best_time(const std::vector<PeerBatch>& batches, std::uint64_t rounds) {
  Seconds best = Seconds::max();
  for (int run = 0; run < repeats && (run == 0 || best < too_long_to_repeat); ++run) {
    const Stopwatch watch;
    system::in_parallel(batches.size(), 1, [&](std::uint64_t thread, std::uint64_t /*one*/) {
      for (std::uint64_t round = 0; round < rounds; ++round) batches[thread].run();
    });
    best = std::min(best, watch.elapsed());
  }
  return best;
}

results::Baseline time_peer(const Peer& peer, const Pool& pool, std::uint64_t count,
                            double amount) {
  const auto threads =
      static_cast<unsigned>(std::min<std::uint64_t>(system::threads_at_hand(), count));
  const std::uint64_t items = std::clamp<std::uint64_t>(pool.size() / threads / 32, 1, 256);
  std::vector batches{load(peer, pool, 0, items)};
  std::uint64_t rounds = 1;
  Seconds alone = best_time(batches, rounds);
  while (alone < long_enough) alone = best_time(batches, rounds *= alone < long_enough / 8 ? 8 : 2);

  Bytes got(items * pool.output_bytes);
  batches[0].results(got);
  if (!std::ranges::equal(got, std::span(pool.results).first(got.size())))
    throw Error(peer.name + " and NTL disagree");

  // Each thread allocates its own, so that no two share a cache line.
  batches.resize(threads);
  system::in_parallel(threads, 1, [&](std::uint64_t thread, std::uint64_t /*one*/) {
    if (thread != 0) batches[thread] = load(peer, pool, 0, items);
  });
  const Seconds together = threads == 1 ? alone : best_time(batches, rounds);
  const double share = static_cast<double>(items * rounds) / static_cast<double>(count);
  return {.name = peer.name,
          .one_thread = share * amount / alone.count(),
          .all_threads = threads * share * amount / together.count(),
          .threads = threads,
          .one_thread_share = std::min(share, 1.0),
          .all_threads_share = std::min(threads * share, 1.0)};
}

}  // namespace

PeerBatch load(const Peer& peer, const Pool& pool, std::uint64_t first, std::uint64_t count) {
  const auto part = [&](ConstByteSpan all) {
    return all.subspan(first * pool.input_bytes, count * pool.input_bytes);
  };
  return peer.load(part(pool.operands[0]),
                   pool.operands.size() > 1 ? part(pool.operands[1]) : ConstByteSpan());
}

results::Baseline time_peers(const std::vector<Peer>& peers, const Pool& pool, std::uint64_t count,
                             double amount) {
  std::vector<results::Baseline> all(peers.size());
  std::ranges::transform(peers, all.begin(),
                         [&](const Peer& peer) { return time_peer(peer, pool, count, amount); });
  std::ranges::sort(all, std::greater(), &results::Baseline::all_threads);
  results::Baseline best = all.at(0);
  for (const results::Baseline& other : std::span(all).subspan(1))
    best.slower.push_back({other.name, other.one_thread});
  return best;
}

}  // namespace kerngauge::suites::gf2n
