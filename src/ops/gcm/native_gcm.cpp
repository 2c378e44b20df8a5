// GCM on `cpu`. Threads share out the messages, and the pieces of a long one.
#include <boost/endian/conversion.hpp>

#include "device/cpu/cpu.hpp"
#include "device/cpu/isa.hpp"
#include "ops/aes/aes_simd.hpp"
#include "ops/gcm/cipher.hpp"
#include "ops/gcm/gcm_simd.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gcm {
namespace {

constexpr std::uint64_t piece_bytes = 256 * KiB;

class NativeGcm final : public Cipher {
 public:
  NativeGcm(const Device& device, ConstByteSpan key, std::size_t tag_size)
      : Cipher(device, key, tag_size),
        keys_(aes::schedule(key, false)),
        rounds_(aes::rounds_for(key.size())),
        openssl_(key) {}

  [[nodiscard]] std::unique_ptr<Batch> prepare(Direction direction,
                                               AESGCM::Messages messages) const override;

  [[nodiscard]] const openssl::KeyedGcm& by_openssl() const { return openssl_; }

  /// Turns `in` into `out`, and returns the whole tag.
  [[nodiscard]] Counter run(aes::Rounds rounds, bool opens, const AESGCM::Message& message,
                            ConstByteSpan in, ByteSpan out) const {
    const KeyStream stream{*this, rounds, ghash().first_counter(message.nonce)};
    Element state = ghash().absorb({}, message.associated_data);
    if (in.size() <= piece_bytes) {
      state = stream.encipher_and_hash(opens, state, 0, in, out);
    } else {
      std::vector<Element> sums(divide_up(in.size(), piece_bytes));
      system::in_parallel(in.size(), piece_bytes, [&](std::uint64_t first, std::uint64_t size) {
        sums[first / piece_bytes] = stream.encipher_and_hash(
            opens, {}, first, in.subspan(first, size), out.subspan(first, size));
      });
      for (std::size_t i = 0; i + 1 < sums.size(); ++i) state = state * piece_power_ + sums[i];
      const std::uint64_t last_bytes = in.size() - (sums.size() - 1) * piece_bytes;
      state = state * ghash().power(divide_up(last_bytes, 16)) + sums.back();
    }
    Counter tag = ghash().finish(state, message.associated_data.size(), in.size()).block();
    stream.encipher(0, tag, tag);
    return tag;
  }

 private:
  /// One message's stream of keys.
  struct KeyStream {
    /// The counter that lies `block` past the first, low half first. Only its last 32 bits count.
    [[nodiscard]] std::array<std::uint64_t, 2> counter_of(std::uint64_t block) const {
      const std::uint64_t start = boost::endian::load_big_u64(&first[8]);
      return {start >> 32 << 32 | static_cast<std::uint32_t>(start + block),
              boost::endian::load_big_u64(first.data())};
    }

    void encipher(std::uint64_t block, ConstByteSpan in, ByteSpan out) const {
      while (!in.empty()) {
        const auto low = static_cast<std::uint32_t>(counter_of(block)[0]);
        const std::uint64_t size = std::min<std::uint64_t>(in.size(), 16 * ((1ULL << 32) - low));
        rounds({.keys = cipher.keys_,
                .rounds = cipher.rounds_,
                .mode = Mode::ctr,
                .counter = counter_of(block),
                .in = in.first(size),
                .out = out.first(size)});
        in = in.subspan(size);
        out = out.subspan(size);
        block += size / 16;
      }
    }

    /// `in` starts `offset` bytes into the message.
    [[nodiscard]] Element encipher_and_hash(bool opens, Element state, std::uint64_t offset,
                                            ConstByteSpan in, ByteSpan out) const {
      const std::size_t whole = in.size() / bulk_bytes * bulk_bytes;
      if (whole != 0) {
        state =
            encipher_and_absorb({cipher.keys_, cipher.rounds_, cipher.ghash().powers(), opens,
                                 counter_of(1 + offset / 16), in.first(whole), out.first(whole)},
                                state);
      }
      if (opens) state = cipher.ghash().absorb(state, in.subspan(whole));
      encipher(1 + (offset + whole) / 16, in.subspan(whole), out.subspan(whole));
      if (!opens) state = cipher.ghash().absorb(state, out.subspan(whole));
      return state;
    }

    const NativeGcm& cipher;
    aes::Rounds rounds;
    Counter first;
  };

  aes::Keys keys_;
  unsigned rounds_;
  openssl::KeyedGcm openssl_;
  Element piece_power_ = ghash().power(piece_bytes / 16);
};

class NativeBatch final : public Batch {
 public:
  NativeBatch(const NativeGcm& cipher, Direction direction, AESGCM::Messages messages)
      : cipher_(cipher), direction_(direction), messages_(messages) {}

  void run(const Buffer& in, const Buffer& out, const Stream& /*stream*/) override {
    run(device::cpu::bytes(in.region()), device::cpu::bytes(out.region()));
  }

  void run(ConstByteSpan in, ByteSpan out) override {
    verdicts_.assign(messages_.size(), 1);
    begin_writing();
    const std::uint64_t each = out.size() / messages_.size() + 256;
    system::in_parallel(messages_.size(), divide_up(piece_bytes, each),
                        [&](auto first, auto count) { run_some(first, count, in, out); });
  }

  [[nodiscard]] Bytes verdicts() const override { return verdicts_; }

 private:
  void run_some(std::size_t first, std::size_t count, ConstByteSpan in, ByteSpan out) {
    const aes::Rounds rounds = aes::vector_rounds();
    std::optional<openssl::KeyedGcm> fallback;
    if (rounds == nullptr) {
      device::cpu::used(device::cpu::Means::openssl);
      fallback.emplace(cipher_.by_openssl());
    }
    for (std::size_t i = first; i < first + count; ++i) {
      const AESGCM::Message& message = messages_[i];
      const auto& [nonce, from, to, size, associated_data] = message;
      const ConstByteSpan source = in.subspan(from, size);
      const ByteSpan target = out.subspan(to, size);
      if (direction_ == Direction::open) {
        const ConstByteSpan tag = in.subspan(from + size, cipher_.tag_bytes());
        verdicts_[i] =
            fallback ? !fallback->open(nonce, associated_data, source, target, tag)
                     : openssl::differ(tag, cipher_.run(rounds, true, message, source, target));
        continue;
      }
      const Counter tag = fallback ? fallback->seal(nonce, associated_data, source, target)
                                   : cipher_.run(rounds, false, message, source, target);
      if (direction_ == Direction::seal)
        std::copy_n(tag.begin(), cipher_.tag_bytes(), &out[to + size]);
    }
  }

  const NativeGcm& cipher_;
  Direction direction_;
  AESGCM::Messages messages_;
  Bytes verdicts_;
};

std::unique_ptr<Batch> NativeGcm::prepare(Direction direction, AESGCM::Messages messages) const {
  return std::make_unique<NativeBatch>(*this, direction, messages);
}

}  // namespace

std::shared_ptr<const Cipher> make_native_gcm(const Device& device, ConstByteSpan key,
                                              std::size_t tag_bytes) {
  return std::make_shared<NativeGcm>(device, key, tag_bytes);
}

}  // namespace kerngauge::ops::gcm
