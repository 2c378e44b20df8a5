// The host's side of tensor.cl.
#pragma once

#include "measure/workload.hpp"

namespace kerngauge::suites {

enum class TensorType : std::uint8_t { f16, bf16, tf32, f8, i8 };

struct Tensor {
  /// More would outgrow the 14 bits to which Hopper sums f8 products.
  static constexpr std::uint32_t most_iterations = 4096;

  TensorType type;
  unsigned blocks;
  std::uint32_t iterations;
  bool zeros = false;
};

/// Throws Unsupported if the device has no such tensor cores.
bool has_tensor_cores(TensorType type, const DeviceInfo& device);
measure::Work tensor_work(const DeviceInfo& device, const Tensor& tensor);

std::unique_ptr<measure::Workload> prepare_tensor(const Device& device, const Tensor& tensor,
                                                  std::uint64_t seed);

}  // namespace kerngauge::suites
