#include "suites/hash/hash_suite.hpp"

#include <fmt/format.h>

#include "measure/batch_workload.hpp"
#include "measure/pool.hpp"
#include "ops/hash/hash.hpp"
#include "ops/openssl.hpp"
#include "suites/bulk.hpp"
#include "suites/hash/plain_blake3.hpp"
#include "suites/launch_axes.hpp"
#include "suites/messages.hpp"
#include "suites/rehearsed.hpp"

namespace kerngauge::suites {
namespace {

constexpr std::uint64_t default_length = 16;

ops::HashKind kind_from(HashAlgorithm algorithm, const Params& params) {
  return {algorithm, results::number(params, "keep")};
}

ops::Layout layout_from(const Params& params) {
  return {.count = results::number(params, "count"), .length = results::number(params, "length")};
}

/// Messages under 16 bytes count as 16, or their digests would outgrow the device.
std::uint64_t default_count(const DeviceInfo& device, std::uint64_t length) {
  const std::uint64_t bytes = default_bytes(device, device.is_gpu ? 8 * MiB : 2 * MiB);
  return std::bit_floor(divide_up(bytes, std::max(length, default_length)));
}

std::vector<Params> sweep(HashAlgorithm algorithm, const DeviceInfo& device, const Params& quick) {
  const std::uint64_t quick_length = results::number(quick, "length");
  std::vector<Params> rows;
  // 55 bytes is the most that one block holds.
  for (const std::uint64_t length : {8, 32, 55, 64, 256, 1024, 4096}) {
    rows.push_back({{"length", length}});
  }
  for (std::uint64_t count = 256; count < default_count(device, quick_length); count *= 4) {
    rows.push_back({{"count", count}});
  }
  rows.push_back({{"keep", std::uint64_t{8}}});
  if (algorithm == HashAlgorithm::sha1 && quick_length == 16) {
    rows.push_back({{"count", self_test_blocks}, {"keep", std::uint64_t{16}}});
  }
  return rows;
}

std::unique_ptr<measure::Workload> prepare(HashAlgorithm algorithm, const Device& device,
                                           const Params& params, std::uint64_t seed) {
  const ops::HashKind kind = kind_from(algorithm, params);
  const ops::Layout layout = layout_from(params);
  measure::Reference reference{
      .name = ops::openssl::version(),
      .input = {layout.length, layout.length * layout.count},
      .output = {kind.keep, kind.keep * layout.count},
      .compute = [=](std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
        for (; !out.empty(); in = in.subspan(layout.length), out = out.subspan(kind.keep)) {
          ops::openssl::hash(algorithm, in.first(layout.length), out.first(kind.keep));
        }
      }};
  const auto subject = ops::Hash::make(device, kind, shape_from(params));
  return std::make_unique<measure::BatchWorkload>(
      device, seed, measure::pooled_if_many(std::move(reference), seed),
      [=](const Buffer& in, const Buffer& out, const Stream& stream) {
        subject->run(layout, in, out, stream);
      });
}

Benchmark declare(const char* name, const char* title) {
  const HashAlgorithm algorithm = hash_algorithm(name);
  const std::uint64_t whole = digest_size(algorithm);
  return {.name = fmt::format("hash/{}", name),
          .summary = fmt::format("{} of `count` messages of `length` bytes, cut to `keep`", title),
          .axes = with_launch_axes(
              {{.name = "length",
                .most = 16 * MiB,
                .fallback = [](const DeviceInfo&, const Params&) { return default_length; }},
               {.name = "count",
                .most = std::uint64_t{1} << 38,
                .fallback =
                    [](const DeviceInfo& device, const Params& params) {
                      return default_count(device, results::number(params, "length"));
                    }},
               {.name = "keep",
                .most = whole,
                .fallback = [=](const DeviceInfo&, const Params&) { return whole; }}}),
          .sweep = std::bind_front(sweep, algorithm),
          .work =
              [=](const DeviceInfo& device, const Params& params) {
                const ops::Layout layout = layout_from(params);
                const ops::HashKind kind = kind_from(algorithm, params);
                measure::Work work{static_cast<double>(layout.count), "hash/s",
                                   ops::hash_launch(device, kind, layout, shape_from(params))};
                work.native_cost.memory_bytes =
                    work.amount * static_cast<double>(layout.length + kind.keep);
                return work;
              },
          .prepare = std::bind_front(prepare, algorithm)};
}

measure::BatchWorkload::Operation hashing_blake3(const Device& device, const Params& params) {
  const MessageSizes sizes(params);
  return [=, hash = ops::Hash::make(device, {HashAlgorithm::blake3, 32}, shape_from(params))](
             const Buffer& in, const Buffer& out, const Stream& stream) {
    hash->run({.count = sizes.count, .length = sizes.length}, in, out, stream);
  };
}

measure::Work blake3_work(const DeviceInfo& device, const Params& params) {
  const MessageSizes sizes(params);
  measure::Work work{static_cast<double>(sizes.bytes()), "B/s"};
  add_rehearsed_launches(work, device, work.amount + 32.0 * static_cast<double>(sizes.count),
                         [&](const Device& stand_in) {
                           hashing_blake3(stand_in, params)(Buffer(stand_in, sizes.bytes()),
                                                            Buffer(stand_in, 32 * sizes.count),
                                                            Stream::default_of(stand_in));
                         });
  return work;
}

std::unique_ptr<measure::Workload> prepare_blake3(const Device& device, const Params& params,
                                                  std::uint64_t seed) {
  const MessageSizes sizes(params);
  const auto compute = [=](std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
    for (; !out.empty(); in = in.subspan(sizes.length), out = out.subspan(32))
      plain_blake3(in.first(sizes.length), out.first(32));
  };
  return std::make_unique<measure::BatchWorkload>(
      device, seed,
      measure::Reference{.name = "BLAKE3's definition",
                         .input = {sizes.length, sizes.bytes()},
                         .output = {32, 32 * sizes.count},
                         .compute = compute,
                         .is_baseline = false},
      hashing_blake3(device, params));
}

}  // namespace

Catalog hash_suite() {
  return {declare("md5", "MD5"),
          declare("sha1", "SHA-1"),
          declare("sha256", "SHA-256"),
          {.name = "hash/blake3",
           .summary = "BLAKE3 of `bytes`, in messages of `length`",
           .axes = with_launch_axes(message_axes()),
           .sweep = message_sweep,
           .work = blake3_work,
           .prepare = prepare_blake3}};
}

}  // namespace kerngauge::suites
