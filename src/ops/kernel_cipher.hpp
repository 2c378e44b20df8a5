// What the cipher kernels share: getting data to a place where a kernel can take it.
#pragma once

#include "device/backend.hpp"
#include "ops/cipher.hpp"

namespace kerngauge::ops {

class KernelCipher : public Cipher {
 public:
  using Cipher::Cipher;

 protected:
  /// Both regions start on a whole block.
  virtual void enqueue(Mode mode, const Counter& counter, device::Region in, device::Region out,
                       device::Queue& queue) const = 0;

 private:
  void on_host(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const final;
  void on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                 const Stream& stream) const final;
  void staged(Mode mode, const Counter& counter, std::uint64_t bytes, const Stream& stream,
              auto bring, auto deliver) const;
};

}  // namespace kerngauge::ops
