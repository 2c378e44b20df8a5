// The round keys of DES and 3DES (FIPS 46-3).
#pragma once

#include <array>
#include <cstdint>
#include <kerngauge/buffer.hpp>

namespace kerngauge::des {

constexpr unsigned passes_for(std::size_t key_bytes) { return key_bytes == 8 ? 1 : 3; }

/// In the order of their use; single DES fills the first 16. Bit i is the standard's bit i + 1.
using Keys = std::array<std::uint64_t, 48>;

Keys schedule(ConstByteSpan key, bool decrypt);

}  // namespace kerngauge::des
