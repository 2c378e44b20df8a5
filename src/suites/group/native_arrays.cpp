// The collectives over a whole array on `cpu`. Bound by memory.
#include "suites/group/collective.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::group {
namespace {

/// What a thread takes at once, and its L2 holds.
constexpr std::uint64_t part_bytes = 256 * KiB;

template <class Type>
std::vector<Type> totals_of_parts(std::span<const Type> values, auto combine) {
  constexpr std::uint64_t each = part_bytes / sizeof(Type);
  std::vector<Type> totals(divide_up(values.size(), each));
  system::in_parallel(values.size(), each, [&](std::uint64_t first, std::uint64_t count) {
    Type total = values[first];
    for (const Type value : values.subspan(first + 1, count - 1)) total = combine(total, value);
    totals[first / each] = total;
  });
  return totals;
}

/// The threads read a round of parts twice, the second time from their caches.
template <class Type>
void scan_in_rounds(std::span<const Type> in, std::span<Type> out, Type neutral, auto combine) {
  constexpr std::uint64_t each = part_bytes / sizeof(Type);
  const std::uint64_t round = 2 * each * system::threads_at_hand();
  Type running = neutral;
  for (std::uint64_t start = 0; start < in.size(); start += round) {
    const std::span values = in.subspan(start, std::min(round, in.size() - start));
    std::vector<Type> before = totals_of_parts(values, combine);
    for (Type& total : before) running = combine(std::exchange(total, running), running);
    system::in_parallel(values.size(), each, [&](std::uint64_t first, std::uint64_t count) {
      Type total = before[first / each];
      for (std::uint64_t i = start + first; i < start + first + count; ++i)
        out[i] = total = combine(total, in[i]);
    });
  }
}

}  // namespace

void run_natively(const Collective& collective, ConstByteSpan in, ByteSpan out) {
  collective.visited([&]<class Type>(Type zero, auto combine) {
    const std::span from(reinterpret_cast<const Type*>(in.data()), in.size() / sizeof(Type));
    const std::span to(reinterpret_cast<Type*>(out.data()), out.size() / sizeof(Type));
    const Type neutral = collective.is_minimum ? ~zero : zero;
    if (collective.kind == Kind::scan) {
      scan_in_rounds(from, to, neutral, combine);
    } else if (collective.kind == Kind::reduce) {
      to[0] = neutral;
      for (const Type total : totals_of_parts(from, combine)) to[0] = combine(to[0], total);
    } else {
      system::in_parallel(to.size(), part_bytes / sizeof(Type), [&](auto first, auto count) {
        std::ranges::fill(to.subspan(first, count), Type{from[0]});
      });
    }
  });
}

}  // namespace kerngauge::suites::group
