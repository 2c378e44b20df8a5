#include "device/cpu/cpu.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <kerngauge/error.hpp>
#include <memory>

#include "device/cpu/caches.hpp"
#include "system/memory.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"
#include "system/threads.hpp"

namespace kerngauge::device::cpu {
namespace {

constexpr std::uint64_t piece_bytes = 256 * KiB;

struct HostMemory final : Memory {
  HostMemory() = default;
  explicit HostMemory(std::size_t size) : data(system::host_bytes(size)) {}
  [[nodiscard]] std::optional<std::uintptr_t> address() const override {
    return reinterpret_cast<std::uintptr_t>(data.get());
  }

  std::shared_ptr<std::uint8_t> data;
};

struct HostMarker final : Marker {
  Seconds since(Marker& start) override { return time - static_cast<HostMarker&>(start).time; }
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

void copy_bytes(ConstByteSpan from, ByteSpan to) {
  system::in_parallel(to.size(), piece_bytes, [&](std::uint64_t first, std::uint64_t size) {
    std::memcpy(&to[first], &from[first], size);
  });
}

class HostQueue final : public Queue {
 public:
  void upload(ConstByteSpan from, Region to) override { copy_bytes(from, bytes(to)); }
  void download(Region from, ByteSpan to) override { copy_bytes(bytes(from), to); }
  void copy(Region from, Region to) override { copy_bytes(bytes(from), bytes(to)); }
  void fill(Region region, std::uint8_t value) override {
    system::in_parallel(region.size, piece_bytes, [&](std::uint64_t first, std::uint64_t size) {
      std::memset(&bytes(region)[first], value, size);
    });
  }
  void launch(Kernel& /*kernel*/, unsigned /*grid*/, const Arguments& /*arguments*/) override {
    throw Unsupported("cpu runs no kernel text");
  }
  std::shared_ptr<Marker> mark() override { return std::make_shared<HostMarker>(); }
  void wait(Marker& /*marker*/) override {}
  void finish() override {}
  std::unique_ptr<Gate> shut_gate(Seconds /*timeout*/) override {
    throw Unsupported("cpu queues nothing that a gate could hold");
  }
};

class HostBackend final : public Backend {
 public:
  using Backend::Backend;

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    return std::make_shared<HostMemory>(size);
  }
  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) override {
    return system::host_bytes(size);
  }
  std::shared_ptr<Queue> make_queue() override { return std::make_shared<HostQueue>(); }
  std::unique_ptr<Kernel> build(const Program& /*program*/) override {
    throw Unsupported("cpu runs no kernel text");
  }
  Memory* address_space() override { return &address_space_; }

 private:
  HostMemory address_space_;
};

std::string model_name(const char* otherwise) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return system::trimmed(line.substr(line.find(':') + 1));
  }
  return otherwise;
}

std::uint64_t configured(int name) {
  return static_cast<std::uint64_t>(std::max(sysconf(name), 0L));
}

}  // namespace

Survey survey() {
  utsname host{};
  uname(&host);
  DeviceInfo info;
  info.id = "cpu";
  info.name = model_name(host.machine);
  info.driver = fmt::format("{} {}", host.sysname, host.release);
  info.compute_units = system::thread_count();
  info.memory_bytes = configured(_SC_PHYS_PAGES) * configured(_SC_PAGESIZE);
  info.max_buffer_bytes = info.memory_bytes;
  info.cache_bytes = caches().l2 * info.compute_units;
  info.l3_bytes = caches().l3;
  info.has_f64 = true;
  info.has_f32_denormals = true;
  return {.devices = {info}};
}

std::shared_ptr<Backend> open(const DeviceInfo& info) {
  return std::make_shared<HostBackend>(info);
}

ByteSpan bytes(const Region& region) {
  const std::uintptr_t start = *static_cast<HostMemory*>(region.memory)->address();
  return {reinterpret_cast<std::uint8_t*>(start + region.offset), region.size};
}

}  // namespace kerngauge::device::cpu
