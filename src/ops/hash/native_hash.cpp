#include "ops/hash/native_hash.hpp"

#include "device/cpu/cpu.hpp"
#include "ops/hash/hash_simd.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops {
namespace {

class NativeHash final : public Hash {
 public:
  using Hash::Hash;

 private:
  void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const override {
    const std::uint64_t each = (layout.start(layout.count) - layout.start(0)) / layout.count + 64;
    const std::uint64_t worth_a_thread = divide_up(256 * KiB, each);
    std::uint64_t piece = round_up(worth_a_thread, hash_group);
    // Where messages are long and few, a thread of its own is worth more to each than a lane.
    if (layout.count > worth_a_thread)
      piece = std::clamp(divide_up(layout.count, system::threads_at_hand()), worth_a_thread, piece);
    system::in_parallel(layout.count, piece, [&](std::uint64_t first, std::uint64_t count) {
      hash_share({kind(), layout, in, out, first, first + count});
    });
  }

  void on_scattered(const Layout& layout, ByteSpan out) const override { on_host(layout, {}, out); }

  void on_device(const Layout& layout, const Buffer& in, const Buffer& out,
                 const Stream& /*stream*/) const override {
    on_host(layout, device::cpu::bytes(in.region()), device::cpu::bytes(out.region()));
  }
};

}  // namespace

std::shared_ptr<const Hash> make_native_hash(const Device& device, const HashKind& kind,
                                             const Shape& /*shape*/) {
  return std::make_shared<NativeHash>(device, kind);
}

}  // namespace kerngauge::ops
