// Each operation against OpenSSL, over awkward sizes, offsets and counters.
#include <rapidcheck.h>

#include "support/oracle.hpp"
#include "support/placement.hpp"

namespace kerngauge::test {
namespace {

std::size_t any_below(std::size_t end) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
}

/// Often at or beside a multiple of `edge`.
std::size_t awkward(std::size_t edge, std::size_t most_edges) {
  if (any_below(3) == 0) return any_below(edge * most_edges);
  return std::max<std::size_t>(edge * any_below(most_edges + 1) + any_below(3), 1) - 1;
}

Bytes any_bytes(std::size_t size) { return random_bytes(size, any_below(1000)); }

Placement any_placement() {
  const auto offset = [] { return any_below(2) == 0 ? 16 * any_below(3) : any_below(33); };
  return {any_below(3) != 0, any_below(3) == 0, offset(), offset()};
}

HashAlgorithm any_algorithm() { return static_cast<HashAlgorithm>(any_below(3)); }

void check_ecb(const EcbCipher& cipher, const Bytes& plain, const Bytes& secret) {
  RC_ASSERT(placed(cipher.device(), any_placement(), plain, plain.size(),
                   [&](const auto& in, const auto& out) { cipher.encrypt_ecb(in, out); }) ==
            secret);
  RC_ASSERT(placed(cipher.device(), any_placement(), secret, plain.size(),
                   [&](const auto& in, const auto& out) { cipher.decrypt_ecb(in, out); }) == plain);
}

void check(void (*property)(const Device&), const Device& device) {
  EXPECT_TRUE(rc::check([&] { property(device); }));
}

void aes_ecb(const Device& device) {
  const Bytes key = any_bytes(16 + 8 * any_below(3));
  const Bytes plain = any_bytes(16 * awkward(32, 40));
  check_ecb(AES(key, device), plain, oracle::aes_ecb(key, plain));
}

void des_ecb(const Device& device) {
  const Bytes key = any_bytes(8 + 8 * any_below(3));
  const Bytes plain = any_bytes(8 * awkward(512, 6));
  check_ecb(DES(key, device), plain, oracle::des_ecb(key, plain));
}

void aes_ctr(const Device& device) {
  const Bytes key = any_bytes(16 + 8 * any_below(3));
  const Bytes plain = any_bytes(awkward(512, 40));
  // Bytes of ones before the last make a carry run through them, up to a wrap at 2^128.
  Bytes iv = any_bytes(16);
  const std::size_t ones = any_below(16);
  std::fill_n(&iv[15 - ones], ones, 0xff);
  const AES aes(key, device);
  RC_ASSERT(placed(device, any_placement(), plain, plain.size(),
                   [&](const auto& in, const auto& out) { aes.ctr(in, iv, out); }) ==
            oracle::aes_ctr(key, iv, plain));
}

void hash_uniform(const Device& device) {
  const HashAlgorithm algorithm = any_algorithm();
  const std::size_t keep =
      digest_size(algorithm) - any_below(2) * any_below(digest_size(algorithm));
  const std::size_t length = awkward(8, 20);
  const std::size_t count = awkward(64, 5);
  const Bytes messages = any_bytes(length * count);
  const Hasher hasher(algorithm, device, keep);
  RC_ASSERT(placed(device, any_placement(), messages, keep * count,
                   [&](const auto& in, const auto& out) { hasher.hash(in, length, out); }) ==
            oracle::digests(algorithm, keep, messages, length, count));
}

void hash_mixed(const Device& device) {
  const HashAlgorithm algorithm = any_algorithm();
  const std::size_t keep = 1 + any_below(digest_size(algorithm));
  const std::size_t count = any_below(80);
  std::vector<std::uint64_t> bounds{any_below(20)};
  while (bounds.size() <= count) bounds.push_back(bounds.back() + awkward(8, 30));
  const Bytes messages = any_bytes(bounds.back() + any_below(3));
  const Hasher hasher(algorithm, device, keep);
  RC_ASSERT(placed(device, any_placement(), messages, keep * count,
                   [&](const auto& in, const auto& out) { hasher.hash_mixed(in, bounds, out); }) ==
            oracle::digests(algorithm, keep, messages, bounds));
}

TEST_ON(all_targets(), AgreesWithOpenssl);

TEST_P(AgreesWithOpenssl, AesEcb) { check(aes_ecb, device()); }
TEST_P(AgreesWithOpenssl, AesCtr) { check(aes_ctr, device()); }
TEST_P(AgreesWithOpenssl, DesEcb) { check(des_ecb, device()); }
TEST_P(AgreesWithOpenssl, HashesOfOneLength) { check(hash_uniform, device()); }
TEST_P(AgreesWithOpenssl, HashesOfMixedLengths) { check(hash_mixed, device()); }

}  // namespace
}  // namespace kerngauge::test
