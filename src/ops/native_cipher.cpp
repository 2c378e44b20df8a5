#include "ops/native_cipher.hpp"

#include "device/cpu/cpu.hpp"
#include "ops/openssl.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops {
namespace {

class NativeCipher final : public Cipher {
 public:
  NativeCipher(const Device& device, Family family, ConstByteSpan key)
      : Cipher(device, family), key_(key.begin(), key.end()) {}

 private:
  void on_host(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const override {
    // Long enough to hide the key set-up that each piece repeats.
    const std::uint64_t piece = family() == Family::aes ? MiB : 32 * KiB;
    system::in_parallel(in.size(), piece, [&](std::uint64_t first, std::uint64_t size) {
      openssl::cipher(family(), key_, mode, advanced(counter, first / 16), in.subspan(first, size),
                      out.subspan(first, size));
    });
  }

  void on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                 const Stream& /*stream*/) const override {
    on_host(mode, counter, device::cpu::bytes(in.region()), device::cpu::bytes(out.region()));
  }

  Bytes key_;
};

}  // namespace

std::shared_ptr<const Cipher> make_native_cipher(const Device& device, Family family,
                                                 ConstByteSpan key) {
  return std::make_shared<NativeCipher>(device, family, key);
}

}  // namespace kerngauge::ops
