// What differs between CUDA, OpenCL and the CPU for the code above their backends.
#pragma once

#include <array>
#include <kerngauge/device.hpp>

namespace kerngauge::device {

struct ApiTraits {
  const char* name;
  const char* prefix;       ///< What its devices' ids begin with.
  const char* units;        ///< What it calls its compute units.
  bool runs_kernels;        ///< If not, it runs native code.
  bool builds_in_parallel;  ///< OpenCL's drivers take turns at best.
  /// Whether one timing can span work on two queues. OpenCL's runs from one queue's first command
  /// to its last.
  bool times_across_queues;
};

inline const ApiTraits& traits_of(Api api) {
  // In the order of `Api`.
  static constexpr std::array all{
      ApiTraits{"the processor", "cpu", "threads", false, false, false},
      ApiTraits{"CUDA", "cuda", "SMs", true, true, true},
      ApiTraits{"OpenCL", "opencl", "compute units", true, false, false}};
  return all.at(static_cast<std::size_t>(api));
}

inline bool runs_kernels(const DeviceInfo& info) { return traits_of(info.api).runs_kernels; }

/// Whether kernels use PTX's own instructions, such as shuffles. The prelude's KG_PTX is the same.
inline bool takes_ptx(const DeviceInfo& info) { return info.compute_capability >= 61; }

/// Whether a launch can start before the one before it ends. NVRTC knows sm_90 from 11.8 on, and an
/// older one compiles for an earlier GPU, which has no instruction to wait with.
inline bool can_start_early(const DeviceInfo& info) {
  return info.api == Api::cuda && info.compute_capability >= 90 && info.cuda_version >= 11080;
}

inline bool works_in_host_memory(const DeviceInfo& info) {
  return !info.is_gpu || info.is_integrated;
}

}  // namespace kerngauge::device
