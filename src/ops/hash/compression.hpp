// What the host knows of each compression function: its text, its constants and its least cost.
#pragma once

#include "ops/hash/constants.hpp"
#include "ops/hash/hash.hpp"

namespace kerngauge::ops {

/// The constants, and then the function that uses them.
std::vector<device::KernelFile> compression_files(HashAlgorithm algorithm);

/// The gates and rotations for one message that no compiler can fold away. `specialised` says that
/// the padding is known when the kernel is compiled.
double least_logic_ops(const HashKind& kind, std::uint64_t length, bool specialised);

}  // namespace kerngauge::ops
