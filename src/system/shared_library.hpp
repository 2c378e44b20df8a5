// A library that is loaded at run time, so that the program starts where it is missing.
#pragma once

#include <dlfcn.h>

#include <kerngauge/error.hpp>
#include <string>

namespace kerngauge::system {

/// Never unloaded: drivers keep threads and exit handlers in their code.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) failure_ = dlerror();
  }

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] void* find(const char* symbol) const {
    return handle_ == nullptr ? nullptr : dlsym(handle_, symbol);
  }

 private:
  void* handle_;
  std::string failure_;
};

/// A function of such a library. One that an old version lacks is an error only if it is called.
template <class Signature>
class EntryPoint;

template <class Result, class... Parameters>
class EntryPoint<Result(Parameters...)> {
 public:
  EntryPoint(const SharedLibrary& library, const char* symbol)
      : symbol_(symbol),
        function_(reinterpret_cast<Result (*)(Parameters...)>(library.find(symbol))) {}

  explicit operator bool() const { return function_ != nullptr; }
  [[nodiscard]] const char* symbol() const { return symbol_; }

  Result operator()(Parameters... arguments) const {
    if (function_ == nullptr) {
      throw Unsupported(std::string(symbol_) + " is missing: update NVIDIA's driver and toolkit");
    }
    return function_(arguments...);
  }

 private:
  const char* symbol_;
  Result (*function_)(Parameters...);
};

}  // namespace kerngauge::system

/// Declares a member for one row of a list of entry points, in a class with a member `library`.
#define KG_ENTRY_POINT(symbol, ...) \
  ::kerngauge::system::EntryPoint<__VA_ARGS__> symbol{library, #symbol};
/// Declares one row of a list of constants.
#define KG_CONSTANT(name, value) inline constexpr int name = value;
