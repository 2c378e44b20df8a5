#include "measure/judge/store.hpp"

#include <algorithm>

namespace kerngauge::measure {

Store::Store(Values values)
    : type_(values.type), memory_(std::make_shared<const Bytes>(std::move(values.bytes))) {}

std::uint64_t Store::size() const {
  return (on_device() != nullptr ? on_device()->size() : std::get<1>(memory_)->size()) /
         type_.bytes;
}

Values Store::read(std::uint64_t first, std::uint64_t count, const Stream& stream) const {
  Values part(type_, count);
  if (const Buffer* buffer = on_device()) {
    stream.download(buffer->slice(first * type_.bytes, part.bytes.size()), part.bytes);
    stream.finish();
  } else {
    std::copy_n(&(*std::get<1>(memory_))[first * type_.bytes], part.bytes.size(),
                part.bytes.begin());
  }
  return part;
}

void Store::copy_to(const Buffer& buffer, const Stream& stream) const {
  if (on_device() != nullptr) return stream.copy(*on_device(), buffer);
  stream.upload(*std::get<1>(memory_), buffer);
}

}  // namespace kerngauge::measure
