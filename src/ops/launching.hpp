// Queueing a kernel with its arguments as C++ has them.
#pragma once

#include <kerngauge/stream.hpp>
#include <list>

#include "device/backend.hpp"

namespace kerngauge::ops {

/// A buffer becomes two arguments, its memory and its offset. A value stays one.
class KernelArguments {
 public:
  KernelArguments() { all_.reserve(16); }

  void add(device::Memory* memory) { all_.emplace_back(memory); }
  void add(const Buffer& buffer) {
    add(buffer.region().memory);
    all_.push_back(device::by_value(offsets_.emplace_back(buffer.region().offset)));
  }
  template <class Value>
  void add(const Value& value) {
    if constexpr (requires { value.add_to(*this); }) {
      value.add_to(*this);
    } else if constexpr (requires { std::span(value); }) {
      all_.emplace_back(std::as_bytes(std::span(value)));
    } else {
      all_.push_back(device::by_value(value));
    }
  }

  [[nodiscard]] const device::Arguments& all() const { return all_; }

 private:
  device::Arguments all_;
  std::list<std::uint64_t> offsets_;
};

void enqueue(const Stream& stream, const device::Launch& launch, const auto&... values) {
  KernelArguments arguments;
  (arguments.add(values), ...);
  stream.device().backend().enqueue(stream.queue(), launch, arguments.all());
}

}  // namespace kerngauge::ops
