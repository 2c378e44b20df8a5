// An array of numbers that the judge reads, on the device if there is room and else on the host.
#pragma once

#include <kerngauge/stream.hpp>
#include <variant>

#include "measure/numbers.hpp"

namespace kerngauge::measure {

/// A handle. Its copies share the memory.
class Store {
 public:
  Store(Element type, Buffer buffer) : type_(type), memory_(std::move(buffer)) {}
  explicit Store(Values values);

  [[nodiscard]] const Element& type() const { return type_; }
  [[nodiscard]] std::uint64_t size() const;
  /// Null if the values are on the host.
  [[nodiscard]] const Buffer* on_device() const { return std::get_if<Buffer>(&memory_); }

  /// Gives `count` values from element `first` on, once the stream's earlier work is done.
  [[nodiscard]] Values read(std::uint64_t first, std::uint64_t count, const Stream& stream) const;
  void copy_to(const Buffer& buffer, const Stream& stream) const;

 private:
  Element type_;
  std::variant<Buffer, std::shared_ptr<const Bytes>> memory_;
};

}  // namespace kerngauge::measure
