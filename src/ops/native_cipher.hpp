// What the ciphers on `cpu` share: its buffers are host memory, so nothing is copied.
#pragma once

#include "device/cpu/cpu.hpp"
#include "ops/cipher.hpp"

namespace kerngauge::ops {

class NativeCipher : public Cipher {
 public:
  using Cipher::Cipher;

 private:
  void on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                 const Stream& /*stream*/) const final {
    on_host(mode, counter, device::cpu::bytes(in.region()), device::cpu::bytes(out.region()));
  }
};

std::shared_ptr<const Cipher> make_native_aes(const Device& device, ConstByteSpan key,
                                              const Shape& shape);
std::shared_ptr<const Cipher> make_native_des(const Device& device, ConstByteSpan key,
                                              const Shape& shape);

}  // namespace kerngauge::ops
