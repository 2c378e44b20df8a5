// Where a suite's kernel has a native twin, the one place that chooses between them.
#pragma once

#include "device/cpu/cpu.hpp"
#include "ops/launching.hpp"

namespace kerngauge::suites {

inline ByteSpan for_native(const Buffer& buffer) { return device::cpu::bytes(buffer.region()); }
auto for_native(const auto& value) { return value; }

/// Queues the kernel. On `cpu` it calls `native` with the same arguments, and buffers as their
/// bytes.
void run_either(const Stream& stream, const device::Launch& launch, const auto& native,
                const auto&... arguments) {
  if (device::runs_kernels(stream.device().info()))
    return ops::enqueue(stream, launch, arguments...);
  native(for_native(arguments)...);
}

}  // namespace kerngauge::suites
