// The host's side of fold.cl.
#pragma once

#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/long/fold.cl.hpp"

namespace kerngauge::ops::gf2n {

inline void add_fold(device::Program& program, const Modulus& sparse) {
  program.files.push_back(embedded::ops_gf2n_long_fold);
  program.macros.emplace_back("N", sparse.degree());
  add_taps(program, sparse);
}

}  // namespace kerngauge::ops::gf2n
