#include "device/cuda/own_compiler.hpp"

#include <fmt/format.h>

#include "device/cuda/nvcc.hpp"

namespace kerngauge::device::cuda {

OwnCode compile_own(const Program& program, const DeviceInfo& device, const Nvrtc& nvrtc,
                    int driver_version) {
  const Source& source = *program.source;
  if (source.compiler != CudaCompiler::nvcc && source.language != Language::ptx) {
    try {
      return nvrtc.compile_own(program, device);
    } catch (const CompileError& refusal) {
      if (source.compiler == CudaCompiler::nvrtc || source.language != Language::cuda) throw;
      if (Nvcc::find(driver_version) == nullptr)
        throw CompileError(fmt::format("{}\nA file with host code or host headers needs nvcc: {}",
                                       refusal.what(), Nvcc::how_to_get()));
    }
  }
  const Nvcc* const nvcc = Nvcc::find(driver_version);
  if (nvcc == nullptr)
    throw CompileError(fmt::format("nvcc was not found: {}", Nvcc::how_to_get()));
  return nvcc->compile(program, device);
}

}  // namespace kerngauge::device::cuda
