#include "suites/cipher/cipher_suite.hpp"

#include <fmt/format.h>

#include "measure/batch_workload.hpp"
#include "measure/pool.hpp"
#include "measure/random_data.hpp"
#include "ops/cipher.hpp"
#include "ops/openssl.hpp"
#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/cipher/gcm_benchmarks.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites {
namespace {

using ops::Family;
using ops::Mode;

struct Cipher {
  const char* name;
  const char* title;
  Family family;
  std::size_t key_bytes;
  /// The default size for each compute unit.
  std::uint64_t per_gpu_unit;
  std::uint64_t per_cpu_unit;
};

constexpr std::array ciphers{Cipher{"aes-128", "AES-128", Family::aes, 16, 8 * MiB, 16 * MiB},
                             Cipher{"aes-192", "AES-192", Family::aes, 24, 8 * MiB, 16 * MiB},
                             Cipher{"aes-256", "AES-256", Family::aes, 32, 8 * MiB, 16 * MiB},
                             Cipher{"des", "DES", Family::des, 8, MiB, MiB},
                             Cipher{"3des", "three-key 3DES", Family::des, 24, MiB, MiB / 2}};

/// Apart from the library's own counting, so that the check would catch a fault in that.
Counter counter_at(Counter counter, std::uint64_t block) {
  __extension__ unsigned __int128 value = 0;
  for (const std::uint8_t byte : counter) value = value << 8 | byte;
  value += block;
  for (std::size_t i = counter.size(); i-- > 0; value >>= 8) {
    counter[i] = static_cast<std::uint8_t>(value);
  }
  return counter;
}

std::unique_ptr<measure::Workload> prepare(const Cipher& cipher, Mode mode, const Device& device,
                                           const Params& params, std::uint64_t seed) {
  const Bytes key = measure::random_bytes(seed, measure::Use::key, cipher.key_bytes);
  Counter counter{};
  measure::random_fill(seed, measure::Use::counter, 0, counter);
  const measure::Items blocks{ops::block_bytes(cipher.family), results::number(params, "bytes")};
  const ops::openssl::KeyedCipher openssl(cipher.family, key);
  measure::Reference reference{.name = ops::openssl::version(),
                               .input = blocks,
                               .output = blocks,
                               .compute = [=](std::uint64_t first, ConstByteSpan in, ByteSpan out) {
                                 openssl.run(mode, counter_at(counter, first), in, out);
                               }};
  if (cipher.family == Family::des) reference = measure::pooled_if_many(std::move(reference), seed);
  const auto subject = ops::Cipher::make(device, cipher.family, key, shape_from(params));
  return std::make_unique<measure::BatchWorkload>(
      device, seed, std::move(reference),
      [=](const Buffer& in, const Buffer& out, const Stream& stream) {
        subject->run(mode, counter, in, out, stream);
      });
}

Benchmark declare(const Cipher& cipher, Mode mode, const char* suffix, const char* action) {
  const auto size = [=](const DeviceInfo& device) {
    return default_bytes(device, device.is_gpu ? cipher.per_gpu_unit : cipher.per_cpu_unit);
  };
  const std::uint64_t step = mode == Mode::ctr ? 1 : ops::block_bytes(cipher.family);
  return {.name = fmt::format("cipher/{}-{}", cipher.name, suffix),
          .summary = fmt::format("{} {}", cipher.title, action),
          .axes = with_launch_axes({bytes_axis(step, size)}),
          .sweep =
              [=](const DeviceInfo& device, const Params& /*quick*/) {
                std::vector<Params> rows;
                for (std::uint64_t bytes = 4 * KiB; bytes < size(device); bytes *= 4) {
                  rows.push_back({{"bytes", bytes}});
                }
                if (cipher.family == Family::aes)
                  rows.push_back({{"bytes", 16 * self_test_blocks}});
                return rows;
              },
          .work =
              [=](const DeviceInfo& device, const Params& params) {
                const std::uint64_t bytes = results::number(params, "bytes");
                measure::Work work{static_cast<double>(bytes), "B/s",
                                   ops::cipher_launch(device, cipher.family, cipher.key_bytes, mode,
                                                      bytes, shape_from(params))};
                work.native_cost.memory_bytes = 2 * work.amount;
                return work;
              },
          .prepare = std::bind_front(prepare, cipher, mode)};
}

}  // namespace

Catalog cipher_suite() {
  Catalog suite;
  for (const Cipher& cipher : ciphers) {
    suite.push_back(declare(cipher, Mode::encrypt, "ecb-encrypt", "encryption, block by block"));
    suite.push_back(declare(cipher, Mode::decrypt, "ecb-decrypt", "decryption, block by block"));
    if (cipher.family == Family::aes)
      suite.push_back(declare(cipher, Mode::ctr, "ctr", "in counter mode"));
  }
  std::ranges::move(gcm_benchmarks(), std::back_inserter(suite));
  return suite;
}

}  // namespace kerngauge::suites
