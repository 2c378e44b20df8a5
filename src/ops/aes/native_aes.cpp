// AES on `cpu`: the data is split across threads, for our own rounds or for OpenSSL's.
#include <boost/endian/conversion.hpp>

#include "device/cpu/caches.hpp"
#include "device/cpu/isa.hpp"
#include "ops/aes/aes_simd.hpp"
#include "ops/native_cipher.hpp"
#include "ops/openssl.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops {
namespace {

class NativeAes final : public NativeCipher {
 public:
  NativeAes(const Device& device, ConstByteSpan key)
      : NativeCipher(device, Family::aes),
        keys_{aes::schedule(key, false), aes::schedule(key, true)},
        rounds_(aes::rounds_for(key.size())),
        openssl_(Family::aes, key) {}

 private:
  void on_host(Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) const override {
    const aes::Rounds own = aes::vector_rounds();
    if (own == nullptr) device::cpu::used(device::cpu::Means::openssl);
    // In place, the lines are in the cache already.
    const bool large = in.data() != out.data() && device::cpu::outgrows_caches(out.size());
    system::in_parallel(in.size(), 256 * KiB, [&](std::uint64_t first, std::uint64_t size) {
      const Counter start = advanced(counter, first / 16);
      if (own == nullptr)
        return openssl_.run(mode, start, in.subspan(first, size), out.subspan(first, size));
      in_runs(own, mode, start, in.subspan(first, size), out.subspan(first, size), large);
    });
  }

  /// A run ends where the counter's low half wraps, and where the output reaches a whole line.
  void in_runs(aes::Rounds rounds, Mode mode, Counter counter, ConstByteSpan in, ByteSpan out,
               bool large) const {
    while (!in.empty()) {
      const std::uint64_t low = boost::endian::load_big_u64(&counter[8]);
      const std::size_t to_line = -reinterpret_cast<std::uintptr_t>(out.data()) % 64;
      std::size_t size = ~low < in.size() / 16 ? 16 * (~low + 1) : in.size();
      if (large && to_line != 0 && to_line % 16 == 0) size = std::min(size, to_line);
      rounds({.keys = keys_[mode == Mode::decrypt ? 1 : 0],
              .rounds = rounds_,
              .mode = mode,
              .counter = {low, boost::endian::load_big_u64(counter.data())},
              .in = in.first(size),
              .out = out.first(size),
              .past_caches = large && to_line == 0});
      counter = advanced(counter, size / 16);
      in = in.subspan(size);
      out = out.subspan(size);
    }
  }

  std::array<aes::Keys, 2> keys_;
  unsigned rounds_;
  openssl::KeyedCipher openssl_;
};

}  // namespace

std::shared_ptr<const Cipher> make_native_aes(const Device& device, ConstByteSpan key,
                                              const Shape& /*shape*/) {
  return std::make_shared<NativeAes>(device, key);
}

}  // namespace kerngauge::ops
