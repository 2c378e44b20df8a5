#include <rapidcheck.h>

#include "fakes/fake_device.hpp"
#include "ops/gcm/cipher.hpp"
#include "support/devices.hpp"
#include "support/oracle.hpp"
#include "support/placement.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using Message = AESGCM::Message;
const Bytes usual_nonce = random_bytes(12, 5);

void expect_gcm(const Device& device, const Bytes& key, const Bytes& nonce, std::size_t size,
                std::size_t associated_size, const Placement& where) {
  SCOPED_TRACE(testing::Message() << size << " bytes after " << associated_size);
  const AESGCM gcm(key, device);
  const Bytes plain = random_bytes(size, 3);
  const Bytes associated = random_bytes(associated_size, 4);
  const Bytes sealed = oracle::aes_gcm(key, nonce, plain, associated);
  EXPECT_TRUE(placed(device, where, plain, sealed.size(), [&](const auto& in, const auto& out) {
                gcm.encrypt(nonce, in, associated, out);
              }) == sealed);
  EXPECT_TRUE(placed(device, where, sealed, size, [&](const auto& in, const auto& out) {
                gcm.decrypt(nonce, in, associated, out);
              }) == plain);
}

TEST_ON(all_targets(), Gcm);

TEST_P(Gcm, GivesOpenSslsBytesForEachKeyAndLength) {
  for (const std::size_t key_bytes : {16, 24, 32}) {
    for (const std::size_t size : {0, 1, 511, 513, 1040, 4096, 9001, 600'001})
      expect_gcm(device(), random_bytes(key_bytes), usual_nonce, size, size % 700, {});
  }
}

TEST_P(Gcm, WorksAnywhereAndInPlace) {
  for (const Placement& where : {Placement{.in_offset = 3, .out_offset = 9},
                                 {.in_place = true},
                                 {.in_place = true, .in_offset = 7},
                                 {.on_device = false},
                                 {.on_device = false, .in_place = true}})
    expect_gcm(device(), random_bytes(16), random_bytes(1 + where.in_offset), 70'003, 20, where);
}

/// The nonce of 16 bytes whose first counter is this one.
Bytes nonce_for(const Bytes& key, const Counter& counter) {
  using ops::gcm::Element;
  const auto cipher = ops::gcm::Cipher::make(Device("cpu"), key, 16);
  const Element h = cipher->ghash().power(1);
  Element inverse = ops::gcm::unit_element;
  for (int bit = 1; bit < 128; ++bit) inverse = inverse * inverse * h;
  inverse = inverse * inverse;
  const Counter nonce =
      ((Element::of_block(counter) * inverse + Element{128, 0}) * inverse).block();
  EXPECT_EQ(cipher->ghash().first_counter(nonce), counter);
  return {nonce.begin(), nonce.end()};
}

TEST_P(Gcm, WrapsOnlyTheLast32BitsOfItsCounter) {
  const Bytes key = random_bytes(16);
  for (const std::uint8_t last : {0xff, 0xfe, 0x35}) {
    Counter counter;
    counter.fill(0xff);
    counter[15] = last;
    expect_gcm(device(), key, nonce_for(key, counter), 9000, 0, {});
  }
}

// OpenSSL's own interface stops at 128 bytes, so the devices are held against each other.
TEST_P(Gcm, TakesALongNonce) {
  const Bytes key = random_bytes(16);
  const Bytes sealed = AESGCM(key, device()).encrypt(random_bytes(1000), usual_nonce);
  const device::cpu::Restriction by_openssl("portable");
  EXPECT_EQ(AESGCM(key, Device("cpu")).decrypt(random_bytes(1000), sealed), usual_nonce);
}

TEST_ON(all_devices(), GcmCalls);

/// Messages of mixed lengths, each with room for its tag.
struct MixedBatch {
  MixedBatch(const std::vector<std::size_t>& sizes, std::size_t tag_bytes) {
    for (const std::size_t size : sizes) {
      const std::size_t i = messages.size();
      const ConstByteSpan nonce = ConstByteSpan(noise).subspan(i % 900, i % 3 == 2 ? 5 : 12);
      const ConstByteSpan associated = ConstByteSpan(noise).last(i % 40);
      messages.push_back({nonce, plain.size(), plain.size(), size, associated});
      const Bytes own = random_bytes(size, i);
      const Bytes right = oracle::aes_gcm(key, nonce, own, associated);
      std::ranges::copy(own, std::back_inserter(plain));
      std::ranges::copy(right, std::back_inserter(sealed));
      plain.resize(plain.size() + tag_bytes);
      sealed.resize(plain.size());
    }
  }

  Bytes key = random_bytes(16);
  Bytes noise = random_bytes(1000, 2);
  Bytes plain, sealed;
  std::vector<Message> messages;
};

TEST_P(Gcm, TakesBatchesOfMixedLengthsWithAnyTag) {
  EXPECT_TRUE(rc::check([&] {
    const auto tag_bytes = *rc::gen::element<std::size_t>(4, 8, 12, 13, 14, 15, 16);
    const MixedBatch batch(
        *rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, 6000)),
        tag_bytes);
    const AESGCM gcm(batch.key, device(), tag_bytes);
    const Placement where{.on_device = *rc::gen::arbitrary<bool>(),
                          .in_place = *rc::gen::arbitrary<bool>()};
    RC_ASSERT(placed(device(), where, batch.plain, batch.plain.size(),
                     [&](const auto& in, const auto& out) {
                       gcm.encrypt_many(batch.messages, in, out);
                     }) == batch.sealed);
    Bytes opened(batch.plain.size());
    gcm.decrypt_many(batch.messages, batch.sealed, opened);
    RC_ASSERT(opened == batch.plain);
  }));
}

// Only many short messages go to small teams. One long message among them takes those too.
TEST_P(GcmCalls, TakeManyShortMessages) {
  for (const auto& [count, longest] : {std::pair(80, 50), {20, 3000}}) {
    std::vector<std::size_t> sizes;
    while (sizes.size() < count * (device().info().is_gpu ? 900U : 10U))
      sizes.push_back(sizes.size() * 7919 % longest);
    sizes[5] = 20'001;
    const MixedBatch batch(sizes, 16);
    const AESGCM gcm(batch.key, device());
    const Buffer memory(device(), batch.plain);
    gcm.encrypt_many(batch.messages, memory, memory);
    EXPECT_TRUE(memory.download() == batch.sealed);
    const Buffer opened(device(), Bytes(batch.plain.size()));
    gcm.decrypt_many(batch.messages, memory, opened);
    EXPECT_TRUE(opened.download() == batch.plain);
  }
}

TEST_P(Gcm, AWrongTagReleasesNoPlaintextAndNamesItsMessage) {
  MixedBatch batch({100, 5000, 0, 33, 70}, 16);
  const AESGCM gcm(batch.key, device());
  batch.sealed[batch.messages[1].from + 4999] ^= 1;
  batch.sealed[batch.messages[2].from + 15] ^= 0x80;
  batch.messages[4].associated_data = {};
  for (const Placement& where : {Placement{},
                                 {.in_place = true},
                                 {.on_device = false},
                                 {.on_device = false, .in_place = true}}) {
    const Bytes out = placed(
        device(), where, batch.sealed, batch.sealed.size(), [&](const auto& in, const auto& to) {
          EXPECT_THAT([&] { gcm.decrypt_many(batch.messages, in, to); },
                      testing::Throws<InvalidTag>(
                          testing::Property(&InvalidTag::failed, testing::ElementsAre(1, 2, 4))));
        });
    const Bytes zeros(out.size());
    for (const std::size_t i : {0, 1, 3, 4}) {
      const Bytes& right = i % 3 == 0 ? batch.plain : where.in_place ? batch.sealed : zeros;
      const Message& message = batch.messages[i];
      EXPECT_TRUE(std::equal(&out[message.to], &out[message.to + message.size], &right[message.to]))
          << i;
    }
  }
}

TEST_P(GcmCalls, RefuseToDecryptOverTheirOwnNonce) {
  Bytes memory = random_bytes(80);
  const ByteSpan all(memory);
  EXPECT_THAT([&] { AESGCM(Bytes(16), device()).decrypt(all.first(12), all, {}, all.first(64)); },
              throws<InvalidArgument>("would be overwritten"));
  EXPECT_EQ(memory, random_bytes(80));
}

TEST_P(GcmCalls, RefuseANonceWhereAnotherMessageIsWrittenButNotOneBetweenThem) {
  const Bytes key = random_bytes(16);
  const AESGCM gcm(key, device());
  const Bytes before = random_bytes(120);
  const Bytes plain = random_bytes(120, 2);
  Bytes memory = before;
  const ByteSpan all(memory);
  // Each record has a nonce of 12 bytes, a ciphertext of 32 and a tag.
  const auto records = [&](std::size_t nonce_at, std::size_t associated_at) {
    return std::array{
        Message{all.first(12), 12, 12, 32},
        Message{all.subspan(nonce_at, 12), 72, 72, 32, all.subspan(associated_at, 1)}};
  };
  for (const auto& wrong : {records(1, 60), records(59, 60), records(60, 12), records(60, 59)}) {
    EXPECT_THAT([&] { gcm.encrypt_many(wrong, plain, all); },
                throws<InvalidArgument>("message 1: the nonce or the associated data would be"));
  }
  EXPECT_THAT([&] { gcm.decrypt_many(records(43, 60), plain, all); },
              throws<InvalidArgument>("would be overwritten"));
  ASSERT_EQ(memory, before);

  gcm.encrypt_many(records(60, 11), plain, all);
  EXPECT_THAT(all.last(48), testing::ElementsAreArray(oracle::aes_gcm(
                                key, all.subspan(60, 12), ConstByteSpan(plain).subspan(72, 32),
                                all.subspan(11, 1))));
  gcm.decrypt_many(records(60, 11), all, all);
  EXPECT_TRUE(std::equal(&memory[72], &memory[104], &plain[72]));
}

TEST_P(GcmCalls, TakeALargeMessageThroughHostMemory) {
  expect_gcm(device(), random_bytes(16), usual_nonce, 3 * MiB + 5, 100'000, {.on_device = false});
}

TEST_P(GcmCalls, BadInputIsRefusedAndNothingIsWritten) {
  const AESGCM gcm(random_bytes(16), device());
  const Bytes before = random_bytes(100);
  Bytes memory = before;
  const ByteSpan all(memory);
  const auto batch = [&](const std::vector<Message>& messages) {
    return [=] { gcm.encrypt_many(messages, all.first(50), all.last(50)); };
  };
  const ConstByteSpan n = usual_nonce;
  const std::vector<std::pair<std::function<void()>, const char*>> calls{
      {[&] { AESGCM(Bytes(17), device()); }, "16, 24 or 32 bytes"},
      {[&] { AESGCM(Bytes(16), device(), 11); }, "12 to 16 bytes"},
      {[&] { gcm.encrypt({}, all.first(4), {}, all.last(20)); }, "nonce is empty"},
      {[&] { gcm.encrypt(n, all.first(4), {}, all.last(19)); }, "must have 20"},
      {[&] { gcm.encrypt(n, all.first(4), {}, all.subspan(1, 20)); }, "overlap"},
      {[&] { gcm.decrypt(n, all.first(15), {}, {}); }, "shorter than its tag"},
      {batch({{n, 0, 0, 4}, {n, 4, 19, 4}}), "message 1: it starts before"},
      {batch({{n, 0, 0, 4}, {n, 47, 20, 4}}), "end of the input"},
      {batch({{n, 0, 31, 4}}), "end of the output"},
      {batch({{n, 0, 0, AESGCM::most_bytes + 1}}), "2^36 - 32"}};
  for (const auto& [call, words] : calls) EXPECT_THAT(call, throws<InvalidArgument>(words));
  EXPECT_EQ(memory, before);
}

TEST_P(GcmCalls, CounterModeStartsAtAnyByte) {
  const Bytes key = random_bytes(16);
  Counter iv;
  iv.fill(0xff);
  const Bytes plain = random_bytes(700);
  const Bytes whole = oracle::aes_ctr(key, iv, plain);
  const AES aes(key, device());
  for (const auto& [offset, size] :
       {std::pair(0, 40), {5, 0}, {5, 3}, {5, 11}, {31, 600}, {48, 17}}) {
    for (const Placement& where :
         {Placement{}, {.in_place = true, .in_offset = 15}, {.on_device = false}}) {
      const std::uint64_t from = offset;
      EXPECT_THAT(placed(device(), where, ConstByteSpan(plain).subspan(offset, size), size,
                         [&](const auto& in, const auto& out) { aes.ctr_from(from, in, iv, out); }),
                  testing::ElementsAreArray(&whole[offset], size));
    }
  }
  EXPECT_EQ(aes.ctr_from(UINT64_MAX, Bytes(3), Counter{})[1],
            aes.encrypt_ecb(Counter{0, 0, 0, 0, 0, 0, 0, 0, 0x10})[0]);
}

TEST_ON(kernel_devices(), GcmFaults);

// The launches of a forged message in place are: decrypting, checking the tag, and restoring.
TEST_P(GcmFaults, LeaveNoUncheckedPlaintextAndLoseNothingUntouched) {
  const Bytes key = random_bytes(16);
  Bytes forged = oracle::aes_gcm(key, usual_nonce, random_bytes(100), {});
  forged.back() ^= 1;
  for (const int failing : {1, 2, 3}) {
    int launches = 0;
    const Device faulty = fake_device(device(), {.on_launch = [&](unsigned /*grid*/) {
                                        if (++launches == failing) throw OutOfMemory("no room");
                                      }});
    const Buffer memory(faulty, forged);
    const Buffer text = memory.slice(0, 100);
    EXPECT_THROW(AESGCM(key, faulty).decrypt(usual_nonce, memory, {}, text), OutOfMemory);
    EXPECT_EQ(text.download(), failing == 1 ? Bytes(forged.begin(), forged.end() - 16) : Bytes(100))
        << failing;
  }
}

// The data is so small that Oclgrind can follow it.
TEST_ON(kernel_devices(), GcmKernels);

TEST_P(GcmKernels, ByClmadByTablesAndByIntegerProducts) {
  const Bytes key = random_bytes(16);
  const bool has_clmul = device().info().carryless_multiply || !device().info().is_gpu;
  for (const auto& [clmul, most_local_bytes] :
       {std::pair(has_clmul, MiB), {false, MiB}, {false, 32 * KiB}}) {
    const Device on =
        fake_device(device(), {.properties = [most = most_local_bytes](DeviceInfo& info) {
                      info.local_bytes = std::min(info.local_bytes, most);
                    }});
    const Bytes plain = random_bytes(clmul ? 4700 : 1530);
    const std::array messages{Message{usual_nonce, 0, clmul ? 0U : 3U, plain.size(), key}};
    const Buffer out(on, messages[0].to + plain.size() + 16);
    const auto cipher = ops::gcm::Cipher::make(on, key, 16, {clmul, {.block = 32, .grid = 1}});
    cipher->prepare(ops::gcm::Direction::seal, messages)
        ->run(Buffer(on, plain), out, Stream::default_of(on));
    EXPECT_EQ(out.slice(messages[0].to, plain.size() + 16).download(),
              oracle::aes_gcm(key, usual_nonce, plain, key));
  }
}

}  // namespace
}  // namespace kerngauge::test
