// NVIDIA's compiler driver, for users' files that have host code or host headers. It needs no GPU.
#pragma once

#include "device/cuda/own_code.hpp"

namespace kerngauge::device::cuda {

class Nvcc {
 public:
  /// The one that KERNGAUGE_NVCC names, or else the first on PATH or in a toolkit whose code the
  /// driver can load. The driver's version is 1000 * major + 10 * minor. Null if there is none.
  static const Nvcc* find(int driver_version);
  /// One line on how to get it.
  static const char* how_to_get();

  /// As in "nvcc 13.0".
  [[nodiscard]] std::string name() const;
  /// Compiles CUDA or PTX into a cubin, through the cache on disk. Throws CompileError.
  [[nodiscard]] OwnCode compile(const Program& program, const DeviceInfo& device) const;

 private:
  static std::vector<Nvcc> installed();
  /// Gives the code without its entries.
  [[nodiscard]] OwnCode run(const std::string& source, bool is_ptx,
                            const std::vector<std::string>& options) const;

  std::string file_;
  std::string build_;  ///< All that it says of its version, which tells patch releases apart.
  int major_ = 0;
  int minor_ = 0;
};

}  // namespace kerngauge::device::cuda
