#include "ops/kernel_cipher.hpp"

#include "ops/staging.hpp"

namespace kerngauge::ops {

/// Passes the data through a buffer of bounded size, a chunk at a time.
void KernelCipher::staged(Mode mode, const Counter& counter, std::uint64_t bytes,
                          const Stream& stream, auto bring, auto deliver) const {
  const Buffer stage(device(), std::min(bytes, staging_bytes(device().info())));
  run_to_completion(stream, [&] {
    for (std::uint64_t first = 0; first < bytes; first += stage.size()) {
      const Buffer chunk = stage.slice(0, std::min(stage.size(), bytes - first));
      bring(first, chunk);
      enqueue(mode, advanced(counter, first / 16), chunk.region(), chunk.region(), stream.queue());
      deliver(first, chunk);
    }
  });
}

void KernelCipher::on_host(Mode mode, const Counter& counter, ConstByteSpan in,
                           ByteSpan out) const {
  const auto stream = Stream::default_of(device());
  staged(
      mode, counter, in.size(), stream,
      [&](auto first, const Buffer& to) { stream.upload(in.subspan(first, to.size()), to); },
      [&](auto first, const Buffer& from) {
        stream.download(from, out.subspan(first, from.size()));
      });
}

void KernelCipher::on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                             const Stream& stream) const {
  if ((in.region().offset | out.region().offset) % block_bytes(family()) == 0) {
    enqueue(mode, counter, in.region(), out.region(), stream.queue());
    return;
  }
  staged(
      mode, counter, in.size(), stream,
      [&](auto first, const Buffer& to) { stream.copy(in.slice(first, to.size()), to); },
      [&](auto first, const Buffer& from) { stream.copy(from, out.slice(first, from.size())); });
}

}  // namespace kerngauge::ops
