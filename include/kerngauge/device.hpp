// Finding and opening devices.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kerngauge {

namespace device {
class Backend;
}

enum class Api : std::uint8_t { cpu, cuda, opencl };

/// What a device says of itself. A number that it does not tell is 0.
struct DeviceInfo {
  std::string id;  ///< "cuda:0", "opencl:1" or "cpu".
  std::string name;
  std::string driver;
  std::string compiler;  ///< What builds its kernels; empty for `cpu`.
  std::string uuid;      ///< 32 hexadecimal digits, the same under CUDA and OpenCL; or empty.
  Api api = Api::cpu;
  bool is_gpu = false;
  unsigned compute_capability = 0;  ///< 90 for sm_90, under either API; 0 if not NVIDIA's.
  unsigned compute_units = 0;       ///< SMs, OpenCL compute units or hardware threads.
  unsigned max_block_threads = 0;
  double clock_hz = 0;
  double memory_bytes_per_s = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t cache_bytes = 0;    ///< L2, over all compute units.
  std::uint64_t local_bytes = 0;    ///< Shared or local memory that one block may use.
  bool carryless_multiply = false;  ///< Its kernels can use NVIDIA's instruction `clmad`.
  bool has_f16 = false;             ///< With denormals.
  bool has_f64 = false;
  std::string pci_address;  ///< As in "0000:3b:00.0"; or empty.
  bool has_f32_denormals = false;
  /// The newest OpenCL C that it takes, as 120 or 300; 0 for other APIs and the embedded profile.
  unsigned opencl_c_version = 0;
  std::uint64_t l3_bytes = 0;  ///< Of `cpu`: the one that its first core has a share in.
};

/// Every usable device: CUDA's, then OpenCL's, then `cpu`.
std::vector<DeviceInfo> devices();

/// A handle to an open device. A device is opened once and stays open until the process ends.
class Device {
 public:
  /// The best GPU, else `cpu`.
  Device();
  /// Throws InvalidArgument, with the ids that exist, if there is no such device.
  explicit Device(std::string_view id);
  /// For the library's own use.
  explicit Device(std::shared_ptr<device::Backend> backend);

  [[nodiscard]] const DeviceInfo& info() const;
  /// For the library's own use.
  [[nodiscard]] device::Backend& backend() const { return *backend_; }

  friend bool operator==(const Device&, const Device&) = default;

 private:
  std::shared_ptr<device::Backend> backend_;
};

}  // namespace kerngauge
