// DES and 3DES on `cpu`: bitsliced, with the data split across threads.
#include "device/cpu/isa.hpp"
#include "ops/des/des_simd.hpp"
#include "ops/des/schedule.hpp"
#include "ops/native_cipher.hpp"
#include "ops/openssl.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops {
namespace {

/// OpenSSL does about this many in the time of one bitsliced batch.
constexpr std::size_t few_blocks = 16;

std::vector<std::uint64_t> masks_of(ConstByteSpan key, bool decrypt) {
  const des::Keys keys = des::schedule(key, decrypt);
  std::vector<std::uint64_t> masks(std::size_t{48} * 16 * des::passes_for(key.size()));
  for (std::size_t i = 0; i < masks.size(); ++i) masks[i] = -(keys[i / 48] >> i % 48 & 1);
  return masks;
}

class NativeDes final : public NativeCipher {
 public:
  NativeDes(const Device& device, ConstByteSpan key)
      : NativeCipher(device, Family::des),
        masks_{masks_of(key, false), masks_of(key, true)},
        openssl_(Family::des, key) {}

 private:
  void on_host(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const override {
    if (in.size() <= 8 * few_blocks) {
      device::cpu::used(device::cpu::Means::openssl);
      return openssl_.run(mode, counter, in, out);
    }
    system::in_parallel(in.size(), 64 * KiB, [&](std::uint64_t first, std::uint64_t size) {
      des::encipher_bitsliced(masks_[mode == Mode::decrypt ? 1 : 0], in.subspan(first, size),
                              out.subspan(first, size));
    });
  }

  std::array<std::vector<std::uint64_t>, 2> masks_;
  openssl::KeyedCipher openssl_;
};

}  // namespace

std::shared_ptr<const Cipher> make_native_des(const Device& device, ConstByteSpan key,
                                              const Shape& /*shape*/) {
  return std::make_shared<NativeDes>(device, key);
}

}  // namespace kerngauge::ops
