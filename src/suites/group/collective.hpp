// What a row of the group suite computes.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::suites::group {

/// With `none` each thread keeps its own value, which leaves the loop alone.
enum class Kind : std::uint8_t { reduce, scan, broadcast, none };

struct Collective {
  /// Throws Unsupported for a type that is no integer.
  Collective(Kind which, const Params& params);

  /// The files and macros of collectives.cl, and its room, for a kernel in `file`.
  [[nodiscard]] device::Program program(const char* entry, const device::KernelFile& file,
                                        unsigned block) const;

  /// Returns `visit(zero, combine)`, where `zero` has the type of the values.
  [[nodiscard]] auto visited(const auto& visit) const {
    const auto with = [&](auto zero) {
      using Type = decltype(zero);
      return is_minimum ? visit(zero, [](Type a, Type b) { return std::min(a, b); })
                        : visit(zero, std::plus<Type>());
    };
    return value_bytes == 4 ? with(std::uint32_t{}) : with(std::uint64_t{});
  }

  Kind kind;
  unsigned value_bytes;
  bool is_minimum;
};

/// For the scopes `warp` and `block`.
measure::Work rounds_work(Kind kind, const DeviceInfo& device, const Params& params);
std::unique_ptr<measure::Workload> prepare_rounds(Kind kind, const Device& device,
                                                  const Params& params, std::uint64_t seed);

/// For the scope `device`.
measure::Work array_work(Kind kind, const DeviceInfo& device, const Params& params);
std::unique_ptr<measure::Workload> prepare_array(Kind kind, const Device& device,
                                                 const Params& params, std::uint64_t seed);
/// What `cpu` runs in place of arrays.cl.
void run_natively(const Collective& collective, ConstByteSpan in, ByteSpan out);

}  // namespace kerngauge::suites::group
