// A benchmark whose right answer is its input, for tests to launch in faulty ways.
#pragma once

#include <algorithm>

#include "measure/batch_workload.hpp"
#include "suites/benchmark.hpp"

namespace kerngauge::test {

inline constexpr std::uint64_t copy_bytes = 3000;

inline measure::Reference copy_reference() {
  return {
      .name = "the input",
      .input = {1, copy_bytes},
      .output = {1, copy_bytes},
      .compute = [](auto, ConstByteSpan in, ByteSpan out) { std::ranges::copy(in, out.begin()); }};
}

inline void copy_well(const Buffer& in, const Buffer& out, const Stream& stream) {
  stream.copy(in, out);
}

/// Copies, and then adds one to the bytes at `offsets`.
inline measure::BatchWorkload::Operation copy_but(const std::vector<std::size_t>& offsets) {
  return [=](const Buffer& in, const Buffer& out, const Stream& /*stream*/) {
    Bytes bytes = in.download();
    for (const std::size_t offset : offsets) ++bytes[offset];
    out.upload(bytes);
  };
}

inline suites::Benchmark copy_benchmark(std::string name,
                                        const measure::BatchWorkload::Operation& operation,
                                        const measure::Reference& reference = copy_reference()) {
  return {.name = std::move(name),
          .work = [](const auto&, const auto&) { return measure::Work{copy_bytes, "B/s"}; },
          .prepare =
              [=](const Device& device, const auto&, std::uint64_t seed) {
                return std::make_unique<measure::BatchWorkload>(device, seed, reference, operation);
              }};
}

}  // namespace kerngauge::test
