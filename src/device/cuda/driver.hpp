// The CUDA driver, loaded at run time.
#pragma once

#include <string>

#include "device/backend.hpp"
#include "device/cuda/declarations.hpp"
#include "device/driver_start.hpp"
#include "system/shared_library.hpp"

namespace kerngauge::device::cuda {

KG_CUDA_CONSTANTS(KG_CONSTANT)

struct Driver {
  system::SharedLibrary library{"libcuda.so.1"};
  KG_CUDA_FUNCTIONS(KG_ENTRY_POINT)
};

const Driver& driver();

/// The error's name and the driver's words for it.
std::string explain(int status);

/// Throws OutOfMemory or DeviceError for a failed call.
void check(int status, const char* symbol);

template <class Function>
void call(Function Driver::* function, auto... arguments) {
  enter_driver(cuda_start, "CUDA");
  const auto& entry = driver().*function;
  check(entry(arguments...), entry.symbol());
}

int attribute(int device, int which);

/// A device's primary context, which other CUDA libraries in the process share. It is current only
/// during each call, so the caller's own choice of device is left alone.
class Context {
 public:
  explicit Context(int device) { cuda::call(&Driver::cuDevicePrimaryCtxRetain, &handle_, device); }

  template <class Function>
  void call(Function Driver::* function, auto... arguments) const {
    check(attempt(function, arguments...), (driver().*function).symbol());
  }

  [[nodiscard]] Handle handle() const { return handle_; }

  /// False if its work cannot be let into the other's memory.
  [[nodiscard]] bool reach(const Context& other) const {
    const int status = attempt(&Driver::cuCtxEnablePeerAccess, other.handle_, 0U);
    return status == 0 || status == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
  }

  /// Gives the driver's status, for a call that may fail in the usual course of things.
  template <class Function>
  int attempt(Function Driver::* function, auto... arguments) const {
    enter_driver(cuda_start, "CUDA");
    if (const int status = driver().cuCtxPushCurrent_v2(handle_); status != 0) return status;
    const int status = (driver().*function)(arguments...);
    Handle popped = nullptr;
    driver().cuCtxPopCurrent_v2(&popped);
    return status;
  }

  /// For destructors, which can do nothing about a failure.
  template <class Function>
  void release(Function Driver::* function, auto... arguments) const noexcept {
    try {
      attempt(function, arguments...);
    } catch (const Error&) {
      return;
    }
  }

 private:
  Handle handle_ = nullptr;
};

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

}  // namespace kerngauge::device::cuda
