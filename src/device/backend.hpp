// The interface that CUDA, OpenCL and the CPU implement. The public classes check their arguments
// before they call it. So a backend may assume that sizes match and are not zero, and that any
// memory it is given belongs to its own device.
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

#include "device/apis.hpp"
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

/// Every allocation starts and ends at a multiple of this many bytes. So a kernel may read the
/// whole 16-byte word around any byte that it was given.
inline constexpr std::size_t memory_alignment = 16;

constexpr std::size_t padded(std::size_t size) {
  return round_up(size == 0 ? 1 : size, memory_alignment);
}

/// An allocation on a device. It may be destroyed while queued work still uses it: the backend must
/// keep that work valid.
class Memory : public Resource {
 public:
  /// The device address, or nothing for an OpenCL buffer.
  [[nodiscard]] virtual std::optional<std::uintptr_t> address() const { return std::nullopt; }
  /// Call this when you give the address to another library. From then on, the backend must assume
  /// that any stream may be using the memory.
  virtual void expose() {}
};

struct Region {
  Memory* memory = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A point in a queue. It implements the public `Event`.
class Marker : public Resource {
 public:
  /// Waits for both markers, and returns the time from `start` to this marker.
  virtual Seconds since(Marker& start) = 0;
};

/// A timing gate. It holds back the work that is queued after it until the gate is opened or
/// destroyed, or until its timeout passes.
class Gate : public Resource {
 public:
  virtual void open() = 0;
  /// Whether the timeout passed before `open` took effect. Finish the queue before you call this.
  virtual bool timed_out() = 0;
};

/// What the compiler and the driver report about a kernel.
struct KernelFacts {
  Seconds compile_time{};
  bool cached = false;
  std::optional<unsigned> registers;
  std::optional<std::uint64_t> shared_bytes;
  std::optional<std::uint64_t> private_bytes;
  std::optional<double> occupancy;
  std::optional<std::string> compiler;    ///< Set only for a user's kernel.
  std::optional<unsigned> smaller_block;  ///< Set if the device could not take the program's block.
};

class Kernel : public Resource {
 public:
  KernelFacts facts;
  Interface interface;  ///< Set only for a user's kernel.
};

/// A kernel argument: an allocation, or the bytes of a value. Pass an offset into an allocation as
/// a separate value, because an OpenCL buffer has no address to add it to.
using Argument = std::variant<Memory*, std::span<const std::byte>>;

using Arguments = std::vector<Argument>;

/// Makes an argument that points at `value`. Keep `value` alive until `launch` returns.
template <class T>
Argument by_value(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

/// An in-order queue of work. It implements the public `Stream`.
class Queue : public Resource {
 public:
  virtual void upload(ConstByteSpan from, Region to) = 0;
  virtual void download(Region from, ByteSpan to) = 0;
  virtual void copy(Region from, Region to) = 0;
  virtual void fill(Region region, std::uint8_t value) = 0;
  virtual void launch(Kernel& kernel, unsigned grid, const Arguments& arguments) = 0;
  /// The same for a launch that `starts_early`.
  virtual void launch_early(Kernel& kernel, unsigned grid, const Arguments& arguments) {
    launch(kernel, grid, arguments);
  }
  virtual std::shared_ptr<Marker> mark() = 0;
  virtual void wait(Marker& marker) = 0;
  virtual void finish() = 0;
  /// Queues a closed timing gate. A queue has only one at a time, so finish the queue before you
  /// call this again.
  virtual std::unique_ptr<Gate> shut_gate(Seconds timeout) = 0;
};

/// An image or texture that mirrors a buffer of pixels. Keep that buffer alive as long as the
/// image.
class Image : public Resource {
 public:
  /// Queue a copy of the buffer into the image, and a copy of the image into the buffer.
  virtual void load(Queue& queue) = 0;
  virtual void store(Queue& queue) = 0;
  /// CUDA's texture or surface object. OpenCL's images have no such number.
  [[nodiscard]] virtual std::optional<std::uint64_t> handle() const { return std::nullopt; }
  /// The image as an argument of a built-in kernel. It is valid for as long as the image is.
  [[nodiscard]] virtual Argument argument() const = 0;
};

/// An argument of a user's kernel: a buffer, which is passed as a pointer to its first byte, the
/// bytes of a value, or an image.
using OwnArgument = std::variant<Buffer, Bytes, Image*>;
using OwnArguments = std::vector<OwnArgument>;

/// A user's kernel with its launch geometry and its arguments, ready to launch. Keep the kernel and
/// the buffers alive for as long as the binding.
class Binding : public Resource {
 public:
  virtual void launch(Queue& queue) = 0;
};

class Backend : public Resource {
 public:
  explicit Backend(DeviceInfo info) : info_(std::move(info)) {}

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  virtual std::shared_ptr<Memory> allocate(std::size_t size) = 0;
  /// Allocates the memory for `buffer_in_order`. Unlike the size for `allocate`, `used` is not yet
  /// padded.
  virtual std::shared_ptr<Memory> allocate_in_order(std::size_t used) {
    return allocate(padded(used));
  }
  virtual std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) = 0;
  virtual std::shared_ptr<Queue> make_queue() = 0;
  /// Compiles the program, or reads it from the cache on disk, and loads it. Callers should use
  /// `kernel`, which builds each program only once.
  virtual std::unique_ptr<Kernel> build(const Program& program) = 0;

  /// A `Memory` that spans the whole address space, so that an offset into it is an address. Null
  /// if the device's memory has no addresses, as under OpenCL.
  virtual Memory* address_space() { return nullptr; }

  /// Enables direct copies between this device and another device of the same API. Returns false if
  /// they are not possible.
  virtual bool reach(Backend& /*other*/) { return false; }

  virtual void enqueue(Queue& queue, const Launch& launch, const Arguments& arguments) {
    (queue.*(launch.starts_early ? &Queue::launch_early : &Queue::launch))(kernel(launch.program),
                                                                           launch.grid, arguments);
  }

  /// Prepares a user's kernel for launching. The caller must have checked the arguments against the
  /// kernel's parameters. If the kernel needs more of some resource than the device has, either
  /// this call or the first launch throws Unsupported.
  virtual std::unique_ptr<Binding> bind(Kernel& kernel, const Geometry& geometry,
                                        const OwnArguments& arguments);
  /// Throws Unsupported if the device has no such images.
  virtual std::unique_ptr<Image> make_image(const ImageForm& form, const Buffer& pixels);

  std::shared_ptr<Queue> default_queue();
  /// Returns the program's kernel, and builds it on first use. The kernel stays valid until the
  /// backend is destroyed or `forget` unloads it.
  Kernel& kernel(const Program& program);
  /// Unloads the program's kernel, for every block size. A sweep of a user's kernel would otherwise
  /// keep thousands of kernels loaded.
  void forget(const Program& program);
  /// Returns the constant table with this name, and uploads `contents` on first use. The memory
  /// lives as long as the backend.
  Memory& table(const std::string& name, ConstByteSpan contents);

  /// Whether the device's timer agrees with the host's clock. The first `Timer` that needs to know
  /// runs a trial, and later ones reuse the answer.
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

/// Allocates a buffer in the order of the default stream, so that allocating and freeing it need
/// not wait for the device. Before you use the buffer on another stream, make that stream wait for
/// the default stream.
Buffer buffer_in_order(const Device& device, std::size_t size);
/// The same, filled with these bytes.
Buffer buffer_in_order(const Device& device, ConstByteSpan contents);

/// The devices that one API offers. `problems` says why a device or the API cannot be used, and
/// what to do about it.
struct Survey {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;
  std::vector<DeviceInfo> unusable;  ///< Devices that cannot be used but could be described.
  bool has_driver = true;
};

/// The number in the id of a CUDA or OpenCL device, such as 1 for "cuda:1".
inline int ordinal_of(const DeviceInfo& info) {
  return std::stoi(info.id.substr(info.id.find(':') + 1));
}

}  // namespace kerngauge::device
