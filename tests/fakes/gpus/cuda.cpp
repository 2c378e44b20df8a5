// A libcuda.so.1 over host memory, for the cards of FAKE_GPUS. It is as strict as cuda.h allows:
// work is done later and on another thread, memory is gone as soon as it is freed, a copy must stay
// inside its allocation, and a call needs a current context. Kernels run only if the fake NVRTC
// made them.
#include <sys/mman.h>

#include <cstring>
#include <set>
#include <utility>

#include "device/cuda/declarations.hpp"
#include "fakes/gpus/card.hpp"
#include "fakes/gpus/cuda_stream.hpp"
#include "fakes/gpus/host_kernel.hpp"

namespace {

using namespace kerngauge::test;
using kerngauge::device::cuda::Address;

#define FAKE_CONSTANT(name, value) [[maybe_unused]] constexpr int name = value;
KG_CUDA_CONSTANTS(FAKE_CONSTANT)
constexpr int invalid_context = 201, not_found = 500, not_ready = 600, illegal_address = 700,
              not_supported = 801;

/// A card's primary context.
struct Context {
  const Card* card = nullptr;
  std::recursive_mutex mutex;
  std::map<Address, std::size_t> allocations, pinned;
  std::uint64_t used_bytes = 0;
  std::set<std::shared_ptr<FakeStream>> streams;
  std::atomic<unsigned> launches = 0;
  std::atomic<int> fault = 0;  ///< Once a kernel has faulted, every call fails.

  void finish() {
    std::unique_lock lock(mutex);
    const auto all = streams;
    lock.unlock();
    for (const auto& stream : all) stream->mark().wait();
  }

  bool holds(const std::map<Address, std::size_t>& ranges, Address first, std::size_t size) {
    const std::scoped_lock lock(mutex);
    const auto after = ranges.upper_bound(first);
    return after != ranges.begin() &&
           first + size <= std::prev(after)->first + std::prev(after)->second;
  }
};

struct Function {
  HostKernel kernel;
  int pool_limit = 48 << 10;
};

struct Module {
  std::string source;  ///< Empty for a real cubin.
  std::map<std::string, Function> functions;
};

thread_local std::vector<Context*> current;

int in_context(const auto& action) {
  if (current.empty()) return invalid_context;
  const int status = current.back()->fault == 0 ? action(*current.back()) : 0;
  return current.back()->fault != 0 ? current.back()->fault.load() : status;
}

const Card& card_at(int device) { return nvidia_cards().at(static_cast<std::size_t>(device)); }
void* pointer(Address address) { return reinterpret_cast<void*>(address); }
Address address(const void* pointer) { return reinterpret_cast<Address>(pointer); }

Address mapped(std::map<Address, std::size_t>& ranges, std::size_t size) {
  const Address start = address(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ranges[start] = size;
  return start;
}

int unmap(Context& context, std::map<Address, std::size_t>& ranges, Address start) {
  const std::scoped_lock lock(context.mutex);
  const auto range = ranges.extract(start);
  if (!range) return CUDA_ERROR_INVALID_VALUE;
  if (&ranges == &context.allocations) context.used_bytes -= range.mapped();
  return munmap(pointer(start), range.mapped());
}

/// Queues a job on device memory, if each of `places` has `size` bytes there.
int queue_on(FakeStream* stream, std::initializer_list<Address> places, std::size_t size,
             std::function<void()> job) {
  return in_context([&](Context& context) {
    for (const Address place : places) {
      if (!context.holds(context.allocations, place, size)) return CUDA_ERROR_INVALID_VALUE;
    }
    stream->add(std::move(job));
    return 0;
  });
}

bool is_pinned(const void* host, std::size_t size) {
  return !current.empty() && current.back()->holds(current.back()->pinned, address(host), size);
}

int write_text(char* to, int size, const std::string& text) {
  return std::snprintf(to, static_cast<std::size_t>(size), "%s", text.c_str()) < 0
             ? CUDA_ERROR_INVALID_VALUE
             : 0;
}

int write_uuid(char* uuid, unsigned digit) {
  std::memset(uuid, static_cast<int>(0x11 * digit), 16);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int cuInit(unsigned /*flags*/) { return nvidia_cards().empty() ? CUDA_ERROR_STUB_LIBRARY : 0; }
int cuDriverGetVersion(int* version) { return answer(version, card_at(0).number("cuda", 13000)); }
int cuGetErrorName(int status, const char** name) {
  return answer(name, status == illegal_address ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr);
}
int cuGetErrorString(int /*status*/, const char** words) { return answer(words, "a fake fault"); }

int cuDeviceGetCount(int* count) { return answer(count, nvidia_cards().size()); }
int cuDeviceGet(int* device, int ordinal) { return answer(device, ordinal); }
int cuDeviceGetName(char* name, int size, int device) {
  return write_text(name, size, card_at(device).text("name"));
}
/// For a MIG instance, the older call gives the UUID of its board.
int cuDeviceGetUuid(char* uuid, int device) { return write_uuid(uuid, card_at(device).bus()); }
int cuDeviceGetUuid_v2(char* uuid, int device) { return write_uuid(uuid, card_at(device).place); }
int cuDeviceGetPCIBusId(char* text, int size, int device) {
  return write_text(text, size, "0000:0" + std::to_string(card_at(device).bus()) + ":00.0");
}
int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return answer(bytes, card_at(device).memory_bytes());
}
int cuDeviceCanAccessPeer(int* able, int /*device*/, int /*peer*/) { return answer(able, 0); }
int cuDeviceGetAttribute(int* value, int which, int device) {
  const Card& card = card_at(device);
  const auto sm = static_cast<int>(card.number("sm"));
  const std::map<int, double> attributes{
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1e3 * card.number("clock")},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, card.number("units")},
      {CU_DEVICE_ATTRIBUTE_INTEGRATED, card.number("integrated")},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 1e3 * card.number("memory", 0, 1)},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, card.number("memory", 0, 2)},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1024 * card.number("cache_kib", 4096)},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, (sm - sm % 10) / 10.0},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, sm % 10},
      {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, card.number("coherent")},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 64 << 10},
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1}};
  return attributes.contains(which) ? answer(value, attributes.at(which))
                                    : CUDA_ERROR_INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(Context** context, int device) {
  static auto* const contexts = new Context[nvidia_cards().size()];
  contexts[device].card = &card_at(device);
  return answer(context, &contexts[device]);
}
int cuCtxPushCurrent_v2(Context* context) {
  current.push_back(context);
  return 0;
}
int cuCtxPopCurrent_v2(Context** context) {
  if (current.empty()) return invalid_context;
  answer(context, current.back());
  current.pop_back();
  return 0;
}
int cuCtxSynchronize() {
  return in_context([](Context& context) { return context.finish(), 0; });
}

int cuMemAlloc_v2(Address* start, std::size_t size) {
  return in_context([&](Context& context) {
    const std::scoped_lock lock(context.mutex);
    if (size > context.card->memory_bytes() - context.used_bytes) return CUDA_ERROR_OUT_OF_MEMORY;
    context.used_bytes += size;
    return answer(start, mapped(context.allocations, size));
  });
}
int cuMemFree_v2(Address start) {
  return in_context([&](Context& context) { return unmap(context, context.allocations, start); });
}
int cuMemPoolCreate(Context** pool, const void* /*properties*/) {
  return in_context([&](Context& context) { return answer(pool, &context); });
}
int cuMemPoolSetAttribute(Context* /*pool*/, int /*which*/, void* /*value*/) { return 0; }
int cuMemAllocFromPoolAsync(Address* start, std::size_t size, Context* /*pool*/,
                            FakeStream* /*stream*/) {
  return cuMemAlloc_v2(start, size);
}
int cuMemFreeAsync(Address start, FakeStream* stream) {
  return queue_on(stream, {start}, 1, [start, context = current.back()] {
    unmap(*context, context->allocations, start);
  });
}
int cuMemHostAlloc(void** start, std::size_t size, unsigned /*flags*/) {
  return in_context([&](Context& context) {
    const std::scoped_lock lock(context.mutex);
    return answer(start, pointer(mapped(context.pinned, size)));
  });
}
int cuMemFreeHost(void* start) {
  return in_context([&](Context& context) {
    context.finish();
    return unmap(context, context.pinned, address(start));
  });
}
int cuMemHostGetDevicePointer_v2(Address* start, void* host, unsigned /*flags*/) {
  return is_pinned(host, 1) ? answer(start, address(host)) : CUDA_ERROR_INVALID_VALUE;
}

// Pageable memory is copied before the call returns, and pinned memory in the stream's own time.
int cuMemcpyHtoDAsync_v2(Address to, const char* from, std::size_t size, FakeStream* stream) {
  if (is_pinned(from, size))
    return queue_on(stream, {to}, size, [=] { std::memcpy(pointer(to), from, size); });
  return queue_on(stream, {to}, size, [=, staged = std::string(from, size)] {
    std::memcpy(pointer(to), staged.data(), size);
  });
}
int cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t size, FakeStream* stream) {
  const int status = queue_on(stream, {from}, size, [=] { std::memcpy(to, pointer(from), size); });
  if (!is_pinned(to, size)) stream->mark().wait();
  return status;
}
int cuMemcpyDtoDAsync_v2(Address to, Address from, std::size_t size, FakeStream* stream) {
  return queue_on(stream, {to, from}, size,
                  [=] { std::memmove(pointer(to), pointer(from), size); });
}
int cuMemsetD8Async(Address to, unsigned char value, std::size_t size, FakeStream* stream) {
  return queue_on(stream, {to}, size, [=] { std::memset(pointer(to), value, size); });
}

int cuStreamCreate(FakeStream** stream, unsigned /*flags*/) {
  return in_context([&](Context& context) {
    const std::scoped_lock lock(context.mutex);
    return answer(stream, context.streams.insert(std::make_shared<FakeStream>()).first->get());
  });
}
int cuStreamSynchronize(FakeStream* stream) {
  return in_context([&](Context& /*context*/) { return stream->mark().wait(), 0; });
}
int cuStreamDestroy_v2(FakeStream* stream) {
  return in_context([&](Context& context) {
    stream->mark().wait();
    const std::scoped_lock lock(context.mutex);
    std::erase_if(context.streams, [&](const auto& known) { return known.get() == stream; });
    return 0;
  });
}
int cuStreamWaitEvent(FakeStream* stream, const FakeStream::Moment* event, unsigned /*flags*/) {
  return queue_on(stream, {}, 0, [moment = *event] { moment.wait(); });
}

int cuEventCreate(FakeStream::Moment** event, unsigned /*flags*/) {
  return in_context([&](Context& /*context*/) { return answer(event, new FakeStream::Moment); });
}
int cuEventDestroy_v2(const FakeStream::Moment* event) {
  delete event;
  return 0;
}
int cuEventRecord(FakeStream::Moment* event, FakeStream* stream) {
  return in_context([&](Context& /*context*/) { return answer(event, stream->mark()); });
}
int cuEventSynchronize(const FakeStream::Moment* event) {
  return in_context([&](Context& /*context*/) { return event->wait(), 0; });
}
int cuEventElapsedTime(float* milliseconds, const FakeStream::Moment* start,
                       const FakeStream::Moment* end) {
  for (const auto* event : {start, end}) {
    if (event->wait_for(std::chrono::seconds(0)) != std::future_status::ready) return not_ready;
  }
  return answer(milliseconds,
                std::chrono::duration<double, std::milli>(end->get() - start->get()).count());
}

int cuModuleLoadData(Module** module, const char* image) {
  return in_context([&](Context& /*context*/) {
    return answer(module,
                  new Module{std::string_view(image).starts_with(source_mark) ? image : ""});
  });
}
int cuModuleUnload(const Module* module) {
  delete module;
  return 0;
}
int cuModuleGetFunction(Function** function, Module* module, const char* symbol) {
  const HostKernel kernel =
      module->source.empty() ? HostKernel() : build_for_host(module->source, symbol);
  if (!module->source.empty() && kernel.run == nullptr) return not_found;
  return in_context([&](Context& context) {
    const std::scoped_lock lock(context.mutex);
    return answer(function, &module->functions.try_emplace(symbol, Function{kernel}).first->second);
  });
}
int cuFuncGetAttribute(int* value, int which, const Function* function) {
  if (which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    return answer(value, function->pool_limit);
  return answer(value, which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}
int cuFuncSetAttribute(Function* function, int /*which*/, int value) {
  return value <= 64 << 10 ? answer(&function->pool_limit, value) : CUDA_ERROR_INVALID_VALUE;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const Function* /*function*/,
                                                int threads, std::size_t /*pool*/) {
  return answer(blocks, 1024 / threads);
}

int cuLaunchKernel(const Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned pool_bytes,
                   FakeStream* stream, void** values, void** /*extra*/) {
  return in_context([&](Context& context) {
    const HostKernel kernel = function->kernel;
    if (kernel.run == nullptr) return not_supported;
    if (std::cmp_greater(pool_bytes, function->pool_limit) || block_x * block_y * block_z > 1024)
      return CUDA_ERROR_INVALID_VALUE;
    const Card& card = *context.card;
    const auto number = [&](const char* key) { return static_cast<unsigned>(card.number(key)); };
    const HostLaunch launch{
        {grid_x, grid_y, grid_z},
        {block_x, block_y, block_z},
        number("units"),
        number("faulty_sm"),
        ++context.launches >= number("faulty_from") ? number("faulty_bytes") : 0};
    // The arguments are copied at once, by the sizes that the kernel has for them.
    std::vector<std::vector<char>> copies;
    for (const std::size_t* size = kernel.parameter_sizes; *size != 0; ++size, ++values)
      copies.emplace_back(static_cast<char*>(*values), static_cast<char*>(*values) + *size);
    stream->add([=, &context, crashes = context.launches == number("crashes_at")]() mutable {
      std::vector<void*> places;
      for (std::vector<char>& copy : copies) places.push_back(copy.data());
      if (crashes) context.fault = illegal_address;
      if (context.fault == 0) kernel.run(&launch, places.data());
    });
    return 0;
  });
}
int cuLaunchKernelEx(const kerngauge::device::cuda::LaunchConfiguration* how,
                     const Function* function, void** values, void** extra) {
  return cuLaunchKernel(function, how->grid[0], how->grid[1], how->grid[2], how->block[0],
                        how->block[1], how->block[2], how->pool_bytes,
                        static_cast<FakeStream*>(how->stream), values, extra);
}
}
// NOLINTEND(readability-identifier-naming)
