// Feeding messages to the engines of compression_simd.hpp. Those of one length go in step, and
// share their padding. Otherwise each lane takes the next message when its own ends.
#include "ops/hash/hash_simd.hpp"

#include <cstring>
#include <utility>

#include "device/cpu/highway.hpp"
#include "ops/hash/padding.hpp"
#include "ops/openssl.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/hash/hash_simd.cpp"
#include <hwy/foreach_target.h>

#include "ops/hash/compression_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace kerngauge::ops::HWY_NAMESPACE {
namespace {

void hash_alone(const HashShare& share, std::uint64_t i) {
  device::cpu::used(device::cpu::Means::openssl);
  openssl::hash(share.kind.algorithm, share.message(i), share.digest(i));
}

#if HWY_TARGET != HWY_SCALAR
constexpr std::size_t longest_digest = 32;

/// Gives the first message that it leaves.
template <class Engine>
std::uint64_t hash_in_step(const HashShare& share) {
  constexpr std::size_t width = Engine::width;
  const std::uint64_t length = share.layout.length;
  const std::size_t keep = share.kind.keep;
  const std::array<Block, 2> last = last_blocks(length, Engine::big_endian);
  const Block whole;
  Engine engine;
  std::uint64_t i = share.first;
  // A message's last piece is read whole, which must not pass the end of the input.
  for (; i + width <= share.end && (i + width) * length + -length % 16 <= share.in.size();
       i += width) {
    const std::uint8_t* const from = share.in.data() + i * length;
    std::uint8_t* const to = &share.out[i * keep];
    if (length <= 256) prefetch_ahead(from, width * length);
    prefetch_ahead(to, width * keep);
    engine.restart();
    for (std::uint64_t block = 0; block < padded_blocks(length); ++block) {
      const bool inside = block < length / 64;
      engine.compress(Strided<const std::uint8_t>{from + 64 * std::min(block, length / 64), length},
                      inside ? whole : last[block - length / 64]);
    }
    // Digests are stored in whole pieces too, and what follows the share is another thread's.
    std::array<std::uint8_t, width * longest_digest> spare;
    const bool fits = (share.end - i - width) * keep >= -keep % 16;
    engine.digests(Strided<std::uint8_t>{fits ? to : spare.data(), keep}, keep);
    if (!fits) std::memcpy(to, spare.data(), width * keep);
  }
  if (i != share.first) device::cpu::used(Engine::runs_on);
  return i;
}

/// The message that a lane is working through.
struct Lane {
  HWY_INLINE void start(std::uint64_t index, ConstByteSpan bytes, bool big_endian) {
    message = index;
    next = bytes.data();
    tail = {};
    std::ranges::copy(bytes.last(bytes.size() % 64), tail.begin());
    tail_blocks = pad(tail.data(), bytes.size(), big_endian);
    blocks_left = bytes.size() / 64 + tail_blocks;
  }

  /// An idle lane works on its last tail again.
  HWY_INLINE const std::uint8_t* block() {
    if (blocks_left == 0) return tail.data();
    if (blocks_left == tail_blocks) next = tail.data();
    return std::exchange(next, next + 64);
  }

  std::uint64_t message = 0;
  const std::uint8_t* next = nullptr;
  std::uint64_t blocks_left = 0;
  std::uint64_t tail_blocks = 0;
  std::array<std::uint8_t, 128> tail{};
};

template <class Engine>
class InTurn {
 public:
  InTurn(const HashShare& share, std::uint64_t first)
      : share_(share),
        next_(first),
        all_blocks_(
            (share.layout.start(share.end) - share.layout.start(first) + 72 * (share.end - first)) /
            64) {}

  void run() {
    engine_.restart();
    for (std::size_t i = 0; i < width; ++i) refill(i);
    if (busy_ != 0) device::cpu::used(Engine::runs_on);
    std::array<const std::uint8_t*, width> places{};
    std::array<std::uint8_t, width * longest_digest> digests;
    while (busy_ != 0) {
      bool any_ends = false;
      for (std::size_t i = 0; i < width; ++i) {
        places[i] = lanes_[i].block();
        any_ends |= lanes_[i].blocks_left == 1;
      }
      engine_.compress(places, Block{});
      if (any_ends)
        engine_.digests(Strided<std::uint8_t>{digests.data(), longest_digest}, share_.kind.keep);
      for (std::size_t i = 0; i < width; ++i) {
        if (lanes_[i].blocks_left == 0 || --lanes_[i].blocks_left != 0) continue;
        std::memcpy(share_.digest(lanes_[i].message).data(), &digests[i * longest_digest],
                    share_.kind.keep);
        --busy_;
        refill(i);
      }
    }
  }

 private:
  static constexpr std::size_t width = Engine::width;

  void refill(std::size_t i) {
    for (; next_ < share_.end; ++next_) {
      const ConstByteSpan message = share_.message(next_);
      if (padded_blocks(message.size()) * fewest_busy > all_blocks_) {
        hash_alone(share_, next_);
        continue;
      }
      lanes_[i].start(next_++, message, Engine::big_endian);
      engine_.restart(i);
      ++busy_;
      return;
    }
  }

  Engine engine_;
  const HashShare& share_;
  std::uint64_t next_;
  std::uint64_t all_blocks_;  ///< At most; padding adds up to 72 bytes.
  std::size_t busy_ = 0;
  std::array<Lane, width> lanes_;
};

template <class Engine>
void hash_by(const HashShare& share) {
  static_assert(hash_group % Engine::width == 0);
  const std::uint64_t rest =
      share.layout.bounds.empty() ? hash_in_step<Engine>(share) : share.first;
  if (rest < share.end) InTurn<Engine>(share, rest).run();
}
#endif

}  // namespace

void hash_all(const HashShare& share) {
#if HWY_TARGET == HWY_SCALAR
  for (std::uint64_t i = share.first; i < share.end; ++i) hash_alone(share, i);
#else
  if (share.kind.algorithm == HashAlgorithm::md5) return hash_by<InLanes<Md5>>(share);
  if (share.kind.algorithm == HashAlgorithm::sha1) return hash_by<InLanes<Sha1>>(share);
#if HWY_TARGET == HWY_SSE4
  if (device::cpu::isa().sha) return hash_by<Sha256ByInstructions>(share);
#endif
  hash_by<InLanes<Sha256>>(share);
#endif
}

}  // namespace kerngauge::ops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::ops {
namespace {

using device::cpu::Level;

/// At the portable level, OpenSSL takes one message after another.
Level level_for(const HashShare& share) {
  const device::cpu::Isa& isa = device::cpu::isa();
  const HashAlgorithm algorithm = share.kind.algorithm;
  if (share.end - share.first < fewest_busy) return Level::portable;
  // Four lanes have no chance against the SHA instructions, which OpenSSL uses.
  if (isa.level == Level::neon && algorithm != HashAlgorithm::md5) return Level::portable;
  if (isa.sha && isa.level == Level::sse4 && algorithm == HashAlgorithm::sha1)
    return Level::portable;
  // Only sixteen lanes, with their rotations, beat them at SHA-256.
  if (isa.sha && isa.level == Level::avx2 && algorithm == HashAlgorithm::sha256) return Level::sse4;
  return isa.level;
}

}  // namespace

void hash_share(const HashShare& share) { KG_AT_LEVEL(level_for(share), hash_all)(share); }

}  // namespace kerngauge::ops
#endif
