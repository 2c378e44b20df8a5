// The loops that multiply words without carries, on the processor.
#pragma once

#include "ops/gf2n/host/words.hpp"

namespace kerngauge::ops::gf2n {

struct Wide {
  Word low = 0;
  Word high = 0;
};

struct Carryless {
  /// The sum of a[i] * b[i].
  Wide (*inner_product)(const Word* a, const Word* b, std::size_t size);
  /// By the schoolbook. `product` has the words of both factors.
  void (*multiply)(ConstWordSpan a, ConstWordSpan b, Word* product);
  void (*square)(ConstWordSpan a, Word* product);
};

const Carryless& portable_carryless();
/// By the processor's own instruction where it has one.
const Carryless& carryless();

}  // namespace kerngauge::ops::gf2n
