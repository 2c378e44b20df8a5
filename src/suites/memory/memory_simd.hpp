// The memory suite's work on `cpu`, across threads. Those that memory.cl has too take its
// arguments.
#pragma once

#include <cstdint>
#include <kerngauge/buffer.hpp>

namespace kerngauge::suites::native {

/// One thread's bytes of an output.
struct Part {
  std::uint8_t* out;
  std::uint64_t first;
  std::uint64_t end;
  bool past_caches;
};

/// Each of these gives `read_all` one sum.
inline constexpr std::uint64_t span_bytes = 32768;

void read_all(ConstByteSpan in, ByteSpan out, std::uint64_t quads);
void write_all(ByteSpan out, std::uint64_t quads, std::uint32_t key);
void copy_all(ConstByteSpan in, ByteSpan out, std::uint64_t quads);
/// `scale` is a power of two, so that fusing changes no result.
void triad(ConstByteSpan a, ConstByteSpan b, ByteSpan out, std::uint64_t quads, float scale);
void chase(ConstByteSpan in, ByteSpan out, std::uint32_t at, std::uint32_t loads);

inline constexpr std::uint64_t chunk_bytes = 512;

/// Word i of `sums` adds up the words of `chunks` chunks of a set, round and round from chunk
/// `i * stride`. The set's size is a power of two.
void reread(ConstByteSpan set, ByteSpan sums, std::uint64_t stride, std::uint64_t chunks);

}  // namespace kerngauge::suites::native
