#include "ops/blake3/passes.hpp"

#include <bit>

#include "ops/blake3/tree_hash.hpp"

namespace kerngauge::ops::blake3 {
namespace {

/// A message has no job in a pass if an earlier pass has reached its root.
std::uint64_t jobs_of(std::uint64_t size, std::uint64_t level, std::uint64_t joins) {
  const std::uint64_t last = chunks_in(size) - 1;
  return level != 0 && last >> (level - 1) == 0 ? 0 : (last >> (level + joins)) + 1;
}

std::uint64_t jobs_of(const Layout& layout, std::uint64_t level, std::uint64_t joins) {
  if (layout.bounds.empty()) return layout.count * jobs_of(layout.length, level, joins);
  std::uint64_t jobs = 0;
  for (std::uint64_t i = 0; i < layout.count; ++i)
    jobs += jobs_of(layout.start(i + 1) - layout.start(i), level, joins);
  return jobs;
}

/// Joins in shared memory save launches, but leave threads idle: those that pad a message to whole
/// groups, and those of a warp that a level does not fill. That is free only on an idle device.
std::uint64_t joins_for(const Layout& layout, const Threads& threads, std::uint64_t level) {
  const std::uint64_t nodes = jobs_of(layout, level, 0);
  const unsigned most =
      std::countr_zero(nodes <= threads.at_once ? threads.block : threads.block / 32);
  std::uint64_t joins = 0;
  for (std::uint64_t jobs = nodes; joins < most; ++joins) {
    const std::uint64_t fewer = jobs_of(layout, level, joins + 1);
    if (fewer == jobs || fewer << (joins + 1) > std::max(nodes + nodes / 16, threads.at_once / 8))
      break;
    jobs = fewer;
  }
  return joins;
}

}  // namespace

Passes::Passes(const Layout& layout, const Threads& threads, std::size_t keep,
               std::uint64_t first_chunk, bool is_root)
    : bytes(layout.start(layout.count) - layout.start(0)),
      tables(layout.bounds.begin(), layout.bounds.end()) {
  const bool mixed = !layout.bounds.empty();
  for (std::uint64_t level = 0;; level += all.back().joins + 1) {
    const std::uint64_t joins = joins_for(layout, threads, level);
    const std::uint64_t jobs = jobs_of(layout, level, joins);
    if (jobs == 0) return;
    all.push_back({layout.count, layout.length, jobs, tables.size(),
                   all.empty() ? 0 : all.back().jobs_at, first_chunk, level, joins, mixed, is_root,
                   static_cast<std::uint32_t>(keep)});
    for (std::uint64_t i = 0, job = 0; mixed && i < layout.count; ++i) {
      tables.push_back(job);
      job += jobs_of(layout.start(i + 1) - layout.start(i), level, joins);
    }
  }
}

}  // namespace kerngauge::ops::blake3
