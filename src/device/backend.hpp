// The interface that CUDA, OpenCL and the CPU implement. The public handles check their arguments
// and call it, so a backend may assume that sizes match, are not zero, and that memory is its own.
#pragma once

#include <cstdint>
#include <kerngauge/buffer.hpp>
#include <kerngauge/device.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "device/launch.hpp"
#include "system/lazy.hpp"
#include "system/sizes.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::device {

/// The base of objects that own something in a driver.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

/// Memory starts and ends on a multiple of this, so a kernel may read the whole 16-byte word that
/// holds any byte it was given.
inline constexpr std::size_t memory_alignment = 16;

constexpr std::size_t padded(std::size_t size) {
  return round_up(size == 0 ? 1 : size, memory_alignment);
}

/// Work that is already queued on it stays valid when it is destroyed.
class Memory : public Resource {
 public:
  /// OpenCL's has none.
  [[nodiscard]] virtual std::optional<std::uintptr_t> address() const { return std::nullopt; }
  /// Another library has been given its address, so any stream may be using it.
  virtual void expose() {}
};

struct Region {
  Memory* memory = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

class Marker : public Resource {
 public:
  /// Waits for both.
  virtual Seconds since(Marker& start) = 0;
};

/// Holds back the work queued after it until it is opened or destroyed, or its timeout passes.
class Gate : public Resource {
 public:
  virtual void open() = 0;
  /// Whether it gave way by itself. Ask after its queue has finished.
  virtual bool timed_out() = 0;
};

/// What the compiler and the driver tell of a kernel.
struct KernelFacts {
  Seconds compile_time{};
  bool cached = false;
  std::optional<unsigned> registers;
  std::optional<std::uint64_t> shared_bytes;
  std::optional<std::uint64_t> private_bytes;
  std::optional<double> occupancy;
};

class Kernel : public Resource {
 public:
  KernelFacts facts;
  /// These two are known only of a user's kernel. The symbol is its name in the compiled code.
  std::vector<Parameter> parameters;
  std::string symbol;
};

/// A buffer, or the bytes of a value. Offsets travel as values, because OpenCL has no pointers.
using Argument = std::variant<Memory*, std::span<const std::byte>>;

using Arguments = std::vector<Argument>;

/// It points at `value`, so use it within the call to `launch`.
template <class T>
Argument by_value(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

class Queue : public Resource {
 public:
  virtual void upload(ConstByteSpan from, Region to) = 0;
  virtual void download(Region from, ByteSpan to) = 0;
  virtual void copy(Region from, Region to) = 0;
  virtual void fill(Region region, std::uint8_t value) = 0;
  virtual void launch(Kernel& kernel, unsigned grid, const Arguments& arguments) = 0;
  virtual std::shared_ptr<Marker> mark() = 0;
  virtual void wait(Marker& marker) = 0;
  virtual void finish() = 0;
  /// One gate at a time: finish the queue before shutting another.
  virtual std::unique_ptr<Gate> shut_gate(Seconds timeout) = 0;
};

/// A user's kernel takes a pointer to a buffer's first byte, or the bytes of a value.
using OwnArgument = std::variant<Buffer, Bytes>;
using OwnArguments = std::vector<OwnArgument>;

/// A user's kernel with its shape and its arguments. The kernel and the buffers must outlive it.
class Binding : public Resource {
 public:
  virtual void launch(Queue& queue) = 0;
};

class Backend : public Resource {
 public:
  explicit Backend(DeviceInfo info) : info_(std::move(info)) {}

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  virtual std::shared_ptr<Memory> allocate(std::size_t size) = 0;
  /// For `used` bytes, not yet padded. See `buffer_in_order`.
  virtual std::shared_ptr<Memory> allocate_in_order(std::size_t used) {
    return allocate(padded(used));
  }
  virtual std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) = 0;
  virtual std::shared_ptr<Queue> make_queue() = 0;
  /// Compiles the program or takes it from the cache on disk, and loads it. Use `kernel`.
  virtual std::unique_ptr<Kernel> build(const Program& program) = 0;

  /// All memory at once, so that an offset in it is an address; null if memory has none.
  virtual Memory* address_space() { return nullptr; }

  /// Lets copies go straight between this device and another of its API. False if they cannot.
  virtual bool reach(Backend& /*other*/) { return false; }

  virtual void enqueue(Queue& queue, const Launch& launch, const Arguments& arguments) {
    queue.launch(kernel(launch.program), launch.grid, arguments);
  }

  /// The arguments suit the kernel's parameters. Throws Unsupported, now or at the first launch, if
  /// the device has too little of something for it.
  virtual std::unique_ptr<Binding> bind(Kernel& kernel, const Geometry& geometry,
                                        const OwnArguments& arguments);

  std::shared_ptr<Queue> default_queue();
  /// Builds a program once. The kernel lives as long as the backend, or until it is forgotten.
  Kernel& kernel(const Program& program);
  /// Unloads a user's kernels that have these macros; a sweep would otherwise keep thousands.
  void forget(const Program& program);
  /// Uploads the contents once for each name. The memory lives as long as the backend.
  Memory& table(const std::string& name, ConstByteSpan contents);

  /// Whoever first times a kernel here finds this out, for all who come later.
  system::Lazy<bool> has_sound_timer;

 private:
  DeviceInfo info_;
  std::mutex queue_mutex_;
  std::shared_ptr<Queue> default_queue_;
  std::mutex kernels_mutex_;
  std::map<std::string, system::Lazy<std::unique_ptr<Kernel>>> kernels_;
  std::mutex tables_mutex_;
  std::map<std::string, std::shared_ptr<Memory>> tables_;
};

/// A buffer that exists once the default stream gets there: another stream must wait for that one
/// first. In return, making and freeing it need not wait for the device.
Buffer buffer_in_order(const Device& device, std::size_t size);

/// The devices of one API, and for those that cannot be used, why not and what to do.
struct Survey {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;
  std::vector<DeviceInfo> unusable;  ///< Those that could at least be described.
  bool has_driver = true;
};

inline bool runs_kernels(const DeviceInfo& info) { return info.api != Api::cpu; }

/// The 1 of "cuda:1".
inline int ordinal_of(const DeviceInfo& info) {
  return std::stoi(info.id.substr(info.id.find(':') + 1));
}

}  // namespace kerngauge::device
