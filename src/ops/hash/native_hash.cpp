#include "ops/hash/native_hash.hpp"

#include "device/cpu/cpu.hpp"
#include "ops/openssl.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops {
namespace {

class NativeHash final : public Hash {
 public:
  using Hash::Hash;

 private:
  void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const override {
    const auto [algorithm, keep] = kind();
    const std::uint64_t piece = divide_up(64 * KiB, in.size() / layout.count + 64);
    system::in_parallel(layout.count, piece, [&](std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t i = first; i < first + count; ++i) {
        const std::uint64_t start = layout.start(i);
        openssl::hash(algorithm, in.subspan(start, layout.start(i + 1) - start),
                      out.subspan(i * keep, keep));
      }
    });
  }

  void on_device(const Layout& layout, const Buffer& in, const Buffer& out,
                 const Stream& /*stream*/) const override {
    on_host(layout, device::cpu::bytes(in.region()), device::cpu::bytes(out.region()));
  }
};

}  // namespace

std::shared_ptr<const Hash> make_native_hash(const Device& device, const HashKind& kind) {
  return std::make_shared<NativeHash>(device, kind);
}

}  // namespace kerngauge::ops
