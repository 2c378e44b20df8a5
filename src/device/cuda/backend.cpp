#include <fmt/format.h>

#include "device/cuda/cuda.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/memory.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/cuda/parameters.hpp"
#include "device/cuda/queue.hpp"

namespace kerngauge::device::cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(const DeviceInfo& info, int device)
      : Backend(info), device_(device), context_(device) {}

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    auto memory = if_room(size, [&] { return plain_memory(context_, size); });
    clear_padding(*memory, size, *padding_queue_);
    padding_queue_->finish();
    return memory;
  }

  std::shared_ptr<Memory> allocate_in_order(std::size_t used) override {
    Handle pool = pool_.get([&] { return make_pool(context_, device_, info().memory_bytes / 8); });
    if (pool == nullptr) return Backend::allocate_in_order(used);
    const std::size_t size = padded(used);
    Queue& queue = *default_queue();
    auto memory =
        if_room(size, [&] { return pooled_memory(context_, pool, stream_of(queue), size); });
    if (size != used) clear_padding(*memory, size, queue);
    return memory;
  }

  Memory* address_space() override { return &address_space_; }

  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) override {
    const auto owner = std::make_shared<Owned<void*, &Driver::cuMemFreeHost>>(context_);
    context_.call(&Driver::cuMemHostAlloc, &owner->value, size,
                  unsigned{KG_CUDA_HOST_ALLOC_MAPPED});
    return {owner, static_cast<std::uint8_t*>(owner->value)};
  }

  std::shared_ptr<Queue> make_queue() override { return cuda::make_queue(*this, context_); }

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
      kernel->symbol = entry;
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
    return cuda::bind(static_cast<CudaKernel&>(kernel), geometry, arguments);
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
  std::shared_ptr<Queue> padding_queue_ = make_queue();
  system::Lazy<Handle> pool_;
  CudaMemory address_space_;
};

}  // namespace

std::shared_ptr<Backend> open(const DeviceInfo& info) {
  int device = 0;
  call(&Driver::cuDeviceGet, &device, ordinal_of(info));
  return std::make_shared<CudaBackend>(info, device);
}

}  // namespace kerngauge::device::cuda
