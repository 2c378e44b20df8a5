#include "device/cuda/driver.hpp"

#include <fmt/format.h>

namespace kerngauge::device::cuda {

const Driver& driver() {
  static const auto& loaded = *new Driver;  // Buffers in static objects may need it at exit.
  return loaded;
}

std::string explain(int status) {
  const char* name = nullptr;
  const char* words = nullptr;
  driver().cuGetErrorName(status, &name);
  driver().cuGetErrorString(status, &words);
  if (name == nullptr || words == nullptr) return fmt::format("error {}", status);
  return fmt::format("{} ({})", name, words);
}

void check(int status, const char* symbol) {
  if (status == 0) return;
  const auto message = fmt::format("{} failed: {}", symbol, explain(status));
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw DeviceError(message);
}

int attribute(int device, int which) {
  int value = 0;
  call(&Driver::cuDeviceGetAttribute, &value, which, device);
  return value;
}

}  // namespace kerngauge::device::cuda
