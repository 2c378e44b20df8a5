#include "held_array.hpp"

#include "device/cuda/cuda.hpp"
#include "tensor.hpp"

namespace kerngauge::python {

Turn turn_for(const Device& device, Sharer sharer) {
  Turn turn{.waits = sharer == Sharer::unknown_library};
  if (sharer == Sharer::nobody) return turn;
  const int ordinal = device::ordinal_of(device.info());
  for (const nb::handle stream : array_libraries().attr("current_streams")(ordinal))
    turn.others.push_back(device::cuda::foreign_stream(device, nb::cast<std::uintptr_t>(stream)));
  return turn;
}

}  // namespace kerngauge::python
