// What the cipher kernels share: getting data to a place where a kernel can take it.
#pragma once

#include "device/backend.hpp"
#include "ops/cipher.hpp"
#include "ops/pipeline.hpp"

namespace kerngauge::ops {

class KernelCipher : public Cipher {
 public:
  KernelCipher(const Device& device, Family family, const Shape& shape);

 protected:
  /// Both regions start on a whole block.
  virtual void enqueue(Mode mode, const Counter& counter, device::Region in, device::Region out,
                       device::Queue& queue) const = 0;

 private:
  void on_host(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const final;
  void on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                 const Stream& stream) const final;

  std::shared_ptr<Pipeline> pipeline_;
  unsigned streams_;
};

}  // namespace kerngauge::ops
