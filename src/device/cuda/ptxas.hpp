// NVIDIA's assembler, as a program. It gives `clmad` to an NVRTC that is too old to know it, such
// as the one that torch pins.
#pragma once

#include <optional>
#include <string>

namespace kerngauge::device::cuda {

class Ptxas {
 public:
  /// The one that KERNGAUGE_PTXAS names, or else the first beside an NVRTC. It is null unless that
  /// knows `clmad` and makes code for a driver of CUDA 13.
  static const Ptxas* with_clmad();

  /// As in "ptxas 13.5".
  [[nodiscard]] std::string name() const;
  /// All that it says of its version, which tells patch releases apart.
  [[nodiscard]] const std::string& build() const { return build_; }

  /// The cubin of `ptx` for an architecture such as "sm_90". Throws CompileError.
  [[nodiscard]] std::string assemble(std::string ptx, const std::string& architecture) const;

 private:
  static std::optional<Ptxas> at(const std::string& file);

  std::string file_, build_;
  int minor_ = 0;
};

}  // namespace kerngauge::device::cuda
