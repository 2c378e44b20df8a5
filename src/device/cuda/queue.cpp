#include "device/cuda/queue.hpp"

#include <atomic>
#include <cstring>
#include <vector>

#include "device/cuda/cuda.hpp"
#include "device/cuda/gate.cl.hpp"
#include "device/cuda/memory.hpp"

namespace kerngauge::device::cuda {
namespace {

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
  [[nodiscard]] const Context& context() const { return context_; }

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
    const auto& built = static_cast<CudaKernel&>(kernel);
    launch(built, {{grid, 1, 1}, {built.block, 1, 1}}, places_of(arguments).data());
  }

  void launch_early(Kernel& kernel, unsigned grid, const Arguments& arguments) override {
    if (!can_start_early(backend_.info())) return launch(kernel, grid, arguments);
    const auto& built = static_cast<CudaKernel&>(kernel);
    const LaunchAttribute early{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                .value = 1};
    const LaunchConfiguration configuration{
        {grid, 1, 1}, {built.block, 1, 1}, built.pool_bytes, stream_, &early, 1};
    context_.call(&Driver::cuLaunchKernelEx, &configuration, built.function,
                  places_of(arguments).data(), nullptr);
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

  [[nodiscard]] std::vector<void*> places_of(const Arguments& arguments) const {
    std::vector<void*> places;
    places.reserve(arguments.size());
    for (const Argument& argument : arguments) {
      if (const auto* memory = std::get_if<Memory*>(&argument)) {
        places.push_back(&static_cast<CudaMemory*>(*memory)->address_on(stream_));
      } else {
        places.push_back(const_cast<std::byte*>(std::get<1>(argument).data()));
      }
    }
    return places;
  }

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

Bytes value_of(const OwnArgument& argument) {
  if (const auto* value = std::get_if<Bytes>(&argument)) return *value;
  const auto* buffer = std::get_if<Buffer>(&argument);
  const std::uint64_t number = buffer != nullptr ? address_of(buffer->region())
                                                 : std::get<Image*>(argument)->handle().value();
  Bytes bytes(sizeof number);
  std::memcpy(bytes.data(), &number, sizeof number);
  return bytes;
}

class CudaBinding final : public Binding {
 public:
  CudaBinding(const CudaKernel& kernel, Geometry geometry, const OwnArguments& arguments)
      : kernel_(kernel), geometry_(std::move(geometry)) {
    if (geometry_.local[2] > 64 || std::max(geometry_.groups[1], geometry_.groups[2]) > 65535)
      throw Unsupported("CUDA takes up to 65535 blocks along y and z, and 64 threads along z");
    for (const OwnArgument& argument : arguments) values_.push_back(value_of(argument));
    for (Bytes& value : values_) places_.push_back(value.data());
  }

  void launch(Queue& queue) override {
    static_cast<CudaQueue&>(queue).launch(kernel_, geometry_, places_.data());
  }

 private:
  const CudaKernel& kernel_;
  Geometry geometry_;
  std::vector<Bytes> values_;
  std::vector<void*> places_;
};

}  // namespace

Program gate_program() {
  return {.entry = "gate", .files = {embedded::device_cuda_gate}, .block = 1};
}

std::shared_ptr<Queue> make_queue(Backend& backend, const Context& context) {
  return std::make_shared<CudaQueue>(backend, context);
}

Handle stream_of(Queue& queue) { return dynamic_cast<CudaQueue&>(queue).stream(); }

const Context& context_of(Queue& queue) { return dynamic_cast<CudaQueue&>(queue).context(); }

Stream foreign_stream(const Device& device, std::uintptr_t handle) {
  const Context& context = context_of(*device.backend().default_queue());
  return {device,
          std::make_shared<CudaQueue>(device.backend(), context, reinterpret_cast<Handle>(handle))};
}

std::uintptr_t handle_of(const Stream& stream) {
  return reinterpret_cast<std::uintptr_t>(stream_of(stream.queue()));
}

std::unique_ptr<Binding> bind(const CudaKernel& kernel, const Geometry& geometry,
                              const OwnArguments& arguments) {
  return std::make_unique<CudaBinding>(kernel, geometry, arguments);
}

}  // namespace kerngauge::device::cuda
