// Launches the kernels of faults.cl.
#pragma once

#include <kerngauge/kerngauge.hpp>

#include "device/backend.hpp"
#include "fakes/faults.cl.hpp"

namespace kerngauge::test {

inline void launch_faulty(const char* entry, const Buffer& out, const Stream& stream) {
  if (out.device().info().is_gpu) throw Unsupported("faulty kernels do not run on a GPU");
  const device::Program program{.entry = entry, .files = {embedded::fakes_faults}, .block = 2};
  stream.queue().launch(out.device().backend().kernel(program), 1, {out.region().memory});
}

}  // namespace kerngauge::test
