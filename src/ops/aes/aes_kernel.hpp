// The host's side of aes.cl.
#pragma once

#include "device/backend.hpp"
#include "ops/cipher.hpp"

namespace kerngauge::ops {

Launch aes_launch(const DeviceInfo& device, std::size_t key_bytes, Mode mode, std::uint64_t bytes,
                  const Shape& shape);

/// A launch that has the files and macros of rounds.cl, and their cost for `bytes`. The caller adds
/// the kernel, which has this many jobs for warps. `deep` is aes.cl's DEEP_PAIRS.
Launch aes_rounds_launch(const DeviceInfo& device, std::size_t key_bytes, Mode mode,
                         std::uint64_t bytes, std::uint64_t jobs, unsigned deep,
                         const Shape& shape);
/// How many warps such a launch has, given enough jobs.
std::uint64_t aes_warps(const DeviceInfo& device, const Shape& shape);
inline constexpr unsigned aes_table_copies = 32;
/// The `first_table` of the kernels, that many times.
device::Memory* aes_table(const Device& device, bool decrypt);

std::shared_ptr<const Cipher> make_aes_kernel(const Device& device, ConstByteSpan key,
                                              const Shape& shape);

}  // namespace kerngauge::ops
