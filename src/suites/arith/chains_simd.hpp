// The chains of the arithmetic peaks on `cpu`, across threads.
#pragma once

#include <kerngauge/buffer.hpp>

#include "suites/arith/arithmetic.hpp"

namespace kerngauge::suites::native {

/// Whether the instruction set in force has a fused multiply-add.
bool can_fuse();

/// Each value is a chain of its own: x + a, or x times a and b in turn, or x a + b. `constants` is
/// a run of a and an equal run of b.
void chains(Type type, Arithmetic arithmetic, std::uint64_t steps, ConstByteSpan constants,
            ConstByteSpan in, ByteSpan out);

}  // namespace kerngauge::suites::native
