// The host's side of rows.cl.
#pragma once

#include "ops/launching.hpp"

namespace kerngauge::ops::gf2n {

struct Rows {
  Buffer buffer;
  std::uint32_t step;  ///< In words; 0 if one row serves for all.

  void add_to(KernelArguments& arguments) const {
    arguments.add(buffer);
    arguments.add(step);
  }
};

}  // namespace kerngauge::ops::gf2n
