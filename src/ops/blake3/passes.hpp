// The launches in which blake3.cl hashes a batch of messages.
#pragma once

#include <vector>

#include "ops/hash/layout.hpp"

namespace kerngauge::ops::blake3 {

/// blake3.cl has the same struct, and says what its fields mean.
struct Pass {
  std::uint64_t count, length, jobs, jobs_at, nodes_at, first_chunk, level, joins;
  std::uint32_t mixed, is_root, keep, unused;
};

/// The threads of a block, and about how many a device runs at once.
struct Threads {
  unsigned block;
  std::uint64_t at_once;
};

struct Passes {
  Passes(const Layout& layout, const Threads& threads, std::size_t keep,
         std::uint64_t first_chunk = 0, bool is_root = true);

  std::uint64_t bytes;
  std::vector<Pass> all;
  std::vector<std::uint64_t> tables;  ///< Empty unless the lengths are mixed.
};

}  // namespace kerngauge::ops::blake3
