#include <fmt/format.h>

#include "device/cuda/cuda.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/image.hpp"
#include "device/cuda/memory.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/cuda/own_loader.hpp"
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
    auto kernel = std::make_unique<CudaKernel>(program);
    if (program.source) {
      own_loader_.load(program, driver_version, *kernel);
      require_fit(*kernel);
    } else {
      load_built_in(program, driver_version, *kernel);
    }
    allow_pool(*kernel, program.source != nullptr);
    add_facts(*kernel);
    return kernel;
  }

  std::unique_ptr<Image> make_image(const ImageForm& form, const Buffer& pixels) override {
    return cuda::make_image(context_, form, pixels);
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

  void load_built_in(const Program& program, int driver_version, CudaKernel& kernel) const {
    const Binary binary =
        Nvrtc::choose(info().compute_capability, driver_version).compile(program, info());
    kernel.facts.cached = binary.cached;
    kernel.module = std::make_shared<Module>(context_);
    context_.call(&Driver::cuModuleLoadData, &kernel.module->value, binary.image.c_str());
    // This loads the code even under lazy loading, which would otherwise wait for a shut gate.
    context_.call(&Driver::cuModuleGetFunction, &kernel.function, kernel.module->value,
                  program.entry.c_str());
  }

  /// Several launches of a user's may share a function, so its limit is only ever raised.
  void allow_pool(const CudaKernel& kernel, bool is_shared) {
    constexpr int limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    const std::scoped_lock lock(pool_mutex_);
    if (!is_shared || kernel.pool_bytes > attribute_of(kernel, limit))
      context_.call(&Driver::cuFuncSetAttribute, kernel.function, limit,
                    static_cast<int>(kernel.pool_bytes));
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

  void add_facts(CudaKernel& kernel) const {
    const auto get = [&](int which) { return attribute_of(kernel, which); };
    int blocks = 0;
    context_.call(&Driver::cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function,
                  static_cast<int>(kernel.block), std::size_t{kernel.pool_bytes});
    const int most_threads = attribute(device_, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    KernelFacts& facts = kernel.facts;
    facts.registers = get(CU_FUNC_ATTRIBUTE_NUM_REGS);
    facts.shared_bytes = get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + kernel.pool_bytes;
    facts.private_bytes = get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    facts.occupancy = static_cast<double>(blocks) * kernel.block / most_threads;
  }

  int device_;
  Context context_;
  std::shared_ptr<Queue> padding_queue_ = make_queue();
  system::Lazy<Handle> pool_;
  CudaMemory address_space_;
  OwnLoader own_loader_{context_, info()};
  std::mutex pool_mutex_;
};

}  // namespace

std::shared_ptr<Backend> open(const DeviceInfo& info) {
  int device = 0;
  call(&Driver::cuDeviceGet, &device, ordinal_of(info));
  return std::make_shared<CudaBackend>(info, device);
}

}  // namespace kerngauge::device::cuda
