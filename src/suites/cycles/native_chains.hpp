// What `cpu` runs in place of the arithmetic chains of cycles.cl, on one thread.
#pragma once

#include <kerngauge/buffer.hpp>

#include "suites/cycles/chains.hpp"

namespace kerngauge::suites::cycles {

[[nodiscard]] bool has_fused_multiply_add();
void run_native_chain(Instruction instruction, ConstByteSpan in, ByteSpan out, std::uint32_t steps);

}  // namespace kerngauge::suites::cycles
