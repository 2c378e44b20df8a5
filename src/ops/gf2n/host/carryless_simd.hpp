// The loops that multiply words without carries, on the processor.
#pragma once

#include <array>

#include "device/cpu/isa.hpp"
#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

/// A product has the words of both its factors, and lies apart from them.
struct Carryless {
  /// By the schoolbook.
  void (*multiply)(ConstWordSpan a, ConstWordSpan b, Word* product);
  /// By Karatsuba's trick. `a` is the longer, and has at least 16 words.
  void (*multiply_in_lanes)(ConstWordSpan a, ConstWordSpan b, Word* product);
  void (*square)(ConstWordSpan a, Word* product);
  /// (u, v) becomes (m[0] u + m[1] v, m[2] u + m[3] v), less what passes their size.
  void (*combine)(const std::array<Word, 4>& m, Word* u, Word* v, std::size_t size);
};

/// The best level that has a carry-less multiply on its whole vectors. It counts as used.
device::cpu::Level carryless_level();
const Carryless& carryless();

}  // namespace kerngauge::ops::gf2n
