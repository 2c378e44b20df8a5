// Loading a user's kernels, so that those of one source share its variables.
#pragma once

#include "device/cuda/nvrtc.hpp"
#include "device/cuda/queue.hpp"

namespace kerngauge::device::cuda {

/// Several threads may use it at once.
class OwnLoader {
 public:
  OwnLoader(const Context& context, const DeviceInfo& device)
      : context_(context), device_(device) {}

  /// Sets the kernel's module, function and interface, and the facts of its compilation.
  void load(const Program& program, int driver_version, CudaKernel& kernel);

 private:
  [[nodiscard]] OwnCode code_of(const Program& program, int driver_version) const;
  std::shared_ptr<Module> module_of(const Program& program, const std::string& image);
  [[nodiscard]] std::vector<std::string> entries_in(const Module& module) const;
  [[nodiscard]] std::vector<Parameter> parameters_of(Handle function) const;
  void locate_variables(const Program& program, CudaKernel& kernel) const;

  Context context_;
  const DeviceInfo& device_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Module>> modules_;
};

}  // namespace kerngauge::device::cuda
