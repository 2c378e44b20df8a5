#include <fmt/format.h>

#include <atomic>
#include <cstring>
#include <vector>

#include "device/cuda/cuda.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/gate.cl.hpp"
#include "device/cuda/memory.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/cuda/ptx.hpp"
#include "device/foreign.hpp"

namespace kerngauge::device::cuda {
namespace {

/// A driver object, and the call that releases it.
template <class Value, auto Release>
struct Owned : Resource {
  explicit Owned(const Context& owner) : context(owner) {}
  ~Owned() override {
    if (value != Value{}) context.release(Release, value);
  }

  Context context;
  Value value{};
};

struct CudaMarker final : Marker {
  explicit CudaMarker(const Context& context) : event(context) {
    context.call(&Driver::cuEventCreate, &event.value, 0U);
  }

  Seconds since(Marker& start) override {
    Handle earlier = static_cast<CudaMarker&>(start).event.value;
    float milliseconds = 0;
    event.context.call(&Driver::cuEventSynchronize, earlier);
    event.context.call(&Driver::cuEventSynchronize, event.value);
    event.context.call(&Driver::cuEventElapsedTime, &milliseconds, earlier, event.value);
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

  Owned<Handle, &Driver::cuEventDestroy_v2> event;
};

struct CudaKernel final : Kernel {
  CudaKernel(const Context& context, const Program& program)
      : module(context), block(program.block), pool_bytes(program.pool_bytes) {}

  Owned<Handle, &Driver::cuModuleUnload> module;
  Handle function = nullptr;
  unsigned block;
  unsigned pool_bytes;
};

/// The host's side of gate.cl.
class CudaGate final : public Gate {
 public:
  explicit CudaGate(std::uint32_t* flags) : opened_(flags[0]), timed_out_(flags[1]) {
    opened_ = 0;
    timed_out_ = 0;
  }
  ~CudaGate() override { opened_ = 1; }

  void open() override { opened_ = 1; }
  bool timed_out() override { return timed_out_ != 0; }

 private:
  std::atomic_ref<std::uint32_t> opened_;
  std::atomic_ref<std::uint32_t> timed_out_;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(Backend& backend, const Context& context) : CudaQueue(backend, context, nullptr) {
    context.call(&Driver::cuStreamCreate, &own_.value, unsigned{CU_STREAM_NON_BLOCKING});
    stream_ = own_.value;
  }
  /// The stream stays its owner's.
  CudaQueue(Backend& backend, const Context& context, Handle stream)
      : backend_(backend), context_(context), own_(context), stream_(stream) {}

  [[nodiscard]] Handle stream() const { return stream_; }

  void upload(ConstByteSpan from, Region to) override {
    enqueue(&Driver::cuMemcpyHtoDAsync_v2, at(to), from.data(), to.size);
  }
  void download(Region from, ByteSpan to) override {
    enqueue(&Driver::cuMemcpyDtoHAsync_v2, to.data(), at(from), from.size);
  }
  void copy(Region from, Region to) override {
    enqueue(&Driver::cuMemcpyDtoDAsync_v2, at(to), at(from), to.size);
  }
  void fill(Region region, std::uint8_t value) override {
    enqueue(&Driver::cuMemsetD8Async, at(region), value, region.size);
  }

  void launch(Kernel& kernel, unsigned grid, const Arguments& arguments) override {
    std::vector<void*> values;
    values.reserve(arguments.size());
    for (const Argument& argument : arguments) {
      if (const auto* memory = std::get_if<Memory*>(&argument)) {
        values.push_back(&static_cast<CudaMemory*>(*memory)->address_on(stream_));
      } else {
        values.push_back(const_cast<std::byte*>(std::get<1>(argument).data()));
      }
    }
    const auto& built = static_cast<CudaKernel&>(kernel);
    launch(built, {{grid, 1, 1}, {built.block, 1, 1}}, values.data());
  }

  void launch(const CudaKernel& kernel, const Geometry& geometry, void** values) {
    const auto side = [](const Triple& sides, std::size_t i) {
      return static_cast<unsigned>(sides[i]);
    };
    const auto& [groups, local, dimensions, shared] = geometry;
    context_.call(&Driver::cuLaunchKernel, kernel.function, side(groups, 0), side(groups, 1),
                  side(groups, 2), side(local, 0), side(local, 1), side(local, 2),
                  kernel.pool_bytes, stream_, values, nullptr);
  }

  std::shared_ptr<Marker> mark() override {
    auto marker = std::make_shared<CudaMarker>(context_);
    enqueue(&Driver::cuEventRecord, marker->event.value);
    return marker;
  }
  void wait(Marker& marker) override {
    context_.call(&Driver::cuStreamWaitEvent, stream_, static_cast<CudaMarker&>(marker).event.value,
                  0U);
  }
  void finish() override { enqueue(&Driver::cuStreamSynchronize); }

  std::unique_ptr<Gate> shut_gate(Seconds timeout) override {
    Kernel& kernel = backend_.kernel(gate_program());
    if (!flags_) flags_ = backend_.allocate_pinned(2 * sizeof(std::uint32_t));
    Address flags = 0;
    context_.call(&Driver::cuMemHostGetDevicePointer_v2, &flags, flags_.get(), 0U);
    const auto timeout_ns = static_cast<std::uint64_t>(timeout.count() * 1e9);
    auto gate = std::make_unique<CudaGate>(reinterpret_cast<std::uint32_t*>(flags_.get()));
    launch(kernel, 1, {by_value(flags), by_value(timeout_ns)});
    return gate;
  }

 private:
  [[nodiscard]] Address at(const Region& region) const { return address_of(region, stream_); }

  template <class Function>
  void enqueue(Function Driver::* function, auto... arguments) {
    context_.call(function, arguments..., stream_);
  }

  Backend& backend_;
  Context context_;
  Owned<Handle, &Driver::cuStreamDestroy_v2> own_;
  Handle stream_;
  std::shared_ptr<std::uint8_t> flags_;
};

class CudaBinding final : public Binding {
 public:
  CudaBinding(const CudaKernel& kernel, Geometry geometry, const OwnArguments& arguments)
      : kernel_(kernel), geometry_(std::move(geometry)) {
    if (geometry_.local[2] > 64 || std::max(geometry_.groups[1], geometry_.groups[2]) > 65535)
      throw Unsupported("CUDA takes up to 65535 blocks along y and z, and 64 threads along z");
    for (const OwnArgument& argument : arguments) {
      if (const auto* buffer = std::get_if<Buffer>(&argument)) {
        values_.push_back(address_of(buffer->region()));
      } else {
        std::memcpy(&values_.emplace_back(), std::get<Bytes>(argument).data(),
                    std::get<Bytes>(argument).size());
      }
    }
    for (Address& value : values_) places_.push_back(&value);
  }

  void launch(Queue& queue) override {
    static_cast<CudaQueue&>(queue).launch(kernel_, geometry_, places_.data());
  }

 private:
  const CudaKernel& kernel_;
  Geometry geometry_;
  std::vector<Address> values_;  ///< No value is longer than an address.
  std::vector<void*> places_;
};

class CudaBackend final : public Backend, public Addressable {
 public:
  CudaBackend(const DeviceInfo& info, int device)
      : Backend(info), device_(device), context_(device) {}

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    auto memory = if_room(size, [&] { return plain_memory(context_, size); });
    clear_padding(*memory, size, padding_queue_);
    padding_queue_.finish();
    return memory;
  }

  std::shared_ptr<Memory> allocate_in_order(std::size_t used) override {
    Handle pool = pool_.get([&] { return make_pool(context_, device_, info().memory_bytes / 8); });
    if (pool == nullptr) return Backend::allocate_in_order(used);
    const std::size_t size = padded(used);
    auto& queue = static_cast<CudaQueue&>(*default_queue());
    auto memory =
        if_room(size, [&] { return pooled_memory(context_, pool, queue.stream(), size); });
    if (size != used) clear_padding(*memory, size, queue);
    return memory;
  }

  Memory& address_space() override { return address_space_; }
  std::uintptr_t reveal(const Region& region) override { return address_of(region); }

  std::shared_ptr<Queue> borrow_queue(Handle stream) {
    return std::make_shared<CudaQueue>(*this, context_, stream);
  }

  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) override {
    const auto owner = std::make_shared<Owned<void*, &Driver::cuMemFreeHost>>(context_);
    context_.call(&Driver::cuMemHostAlloc, &owner->value, size,
                  unsigned{KG_CUDA_HOST_ALLOC_MAPPED});
    return {owner, static_cast<std::uint8_t*>(owner->value)};
  }

  std::shared_ptr<Queue> make_queue() override {
    return std::make_shared<CudaQueue>(*this, context_);
  }

  std::unique_ptr<Kernel> build(const Program& program) override {
    int driver_version = 0;
    call(&Driver::cuDriverGetVersion, &driver_version);
    const Binary binary =
        Nvrtc::choose(info().compute_capability, driver_version).compile(program, info());
    auto kernel = std::make_unique<CudaKernel>(context_, program);
    context_.call(&Driver::cuModuleLoadData, &kernel->module.value, binary.image.c_str());
    const std::string entry =
        program.source ? binary.declaration.substr(0, binary.declaration.find('(')) : program.entry;
    // This loads the code even under lazy loading, which would otherwise wait for a shut gate.
    context_.call(&Driver::cuModuleGetFunction, &kernel->function, kernel->module.value,
                  entry.c_str());
    if (program.source) {
      kernel->parameters = parameters_in(binary.declaration);
      require_fit(*kernel);
    }
    context_.call(&Driver::cuFuncSetAttribute, kernel->function,
                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                  static_cast<int>(program.pool_bytes));
    kernel->facts = facts_of(*kernel);
    kernel->facts.cached = binary.cached;
    return kernel;
  }

  std::unique_ptr<Binding> bind(Kernel& kernel, const Geometry& geometry,
                                const OwnArguments& arguments) override {
    return std::make_unique<CudaBinding>(static_cast<CudaKernel&>(kernel), geometry, arguments);
  }

  bool reach(Backend& other) override {
    const auto& peer = static_cast<CudaBackend&>(other);
    int able = 0;
    call(&Driver::cuDeviceCanAccessPeer, &able, device_, peer.device_);
    return able != 0 && context_.reach(peer.context_) && peer.context_.reach(context_);
  }

 private:
  std::shared_ptr<Memory> if_room(std::size_t size, const auto& make) const {
    try {
      return make();
    } catch (const OutOfMemory&) {
      throw OutOfMemory(fmt::format("{} has no room for {} more bytes", info().id, size));
    }
  }

  /// Kernels read the padding and ignore it, but compute-sanitizer wants it written first.
  static void clear_padding(Memory& memory, std::size_t size, Queue& queue) {
    queue.fill({&memory, size - memory_alignment, memory_alignment}, 0);
  }

  [[nodiscard]] unsigned attribute_of(const CudaKernel& kernel, int which) const {
    int value = 0;
    context_.call(&Driver::cuFuncGetAttribute, &value, which, kernel.function);
    return static_cast<unsigned>(value);
  }

  void require_fit(const CudaKernel& kernel) const {
    if (const unsigned most = attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        kernel.block > most) {
      throw Unsupported(fmt::format(
          "a block has {} threads, and with {} registers each and its launch bounds it can have {}",
          kernel.block, attribute_of(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), most));
    }
    const std::uint64_t shared =
        attribute_of(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + kernel.pool_bytes;
    if (shared > info().local_bytes)
      throw Unsupported(fmt::format("a block needs {} bytes of shared memory, and can have {}",
                                    shared, info().local_bytes));
  }

  [[nodiscard]] KernelFacts facts_of(const CudaKernel& kernel) const {
    const auto get = [&](int which) { return attribute_of(kernel, which); };
    int blocks = 0;
    context_.call(&Driver::cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function,
                  static_cast<int>(kernel.block), std::size_t{kernel.pool_bytes});
    const int most_threads = attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    return {.registers = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
            .shared_bytes = get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + kernel.pool_bytes,
            .private_bytes = get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
            .occupancy = static_cast<double>(blocks) * kernel.block / most_threads};
  }

  int device_;
  Context context_;
  CudaQueue padding_queue_{*this, context_};
  system::Lazy<Handle> pool_;
  CudaMemory address_space_;
};

}  // namespace

Program gate_program() {
  return {.entry = "gate", .files = {embedded::device_cuda_gate}, .block = 1};
}

Stream foreign_stream(const Device& device, std::uintptr_t handle) {
  return {
      device,
      dynamic_cast<CudaBackend&>(device.backend()).borrow_queue(reinterpret_cast<Handle>(handle))};
}

std::uintptr_t handle_of(const Stream& stream) {
  return reinterpret_cast<std::uintptr_t>(dynamic_cast<CudaQueue&>(stream.queue()).stream());
}

std::shared_ptr<Backend> open(const DeviceInfo& info) {
  int device = 0;
  call(&Driver::cuDeviceGet, &device, ordinal_of(info));
  return std::make_shared<CudaBackend>(info, device);
}

}  // namespace kerngauge::device::cuda
