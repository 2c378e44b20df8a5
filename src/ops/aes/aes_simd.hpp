// AES by the processor's instructions on whole vectors.
#pragma once

#include "ops/aes/schedule.hpp"
#include "ops/cipher_kind.hpp"

namespace kerngauge::aes {

struct Run {
  const Keys& keys;
  unsigned rounds;
  ops::Mode mode;
  /// The counter's low half and then its high half. The low one does not wrap within the run.
  std::array<std::uint64_t, 2> counter;
  ConstByteSpan in;
  ByteSpan out;
  bool past_caches;  ///< `out` then starts on a multiple of 64 bytes.
};

/// Null without `wide_crypto`: OpenSSL is then as fast as the processor.
using Rounds = void (*)(const Run&);
Rounds vector_rounds();

}  // namespace kerngauge::aes
