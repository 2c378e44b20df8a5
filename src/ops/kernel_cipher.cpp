#include "ops/kernel_cipher.hpp"

#include "ops/staging.hpp"

namespace kerngauge::ops {

KernelCipher::KernelCipher(const Device& device, Family family, const Shape& shape)
    : Cipher(device, family),
      pipeline_(Pipeline::of(device)),
      streams_(shape.streams.value_or(Pipeline::usual_streams)) {}

void KernelCipher::on_host(Mode mode, const Counter& counter, ConstByteSpan in,
                           ByteSpan out) const {
  pipeline_->run_in_place(
      streams_, in, out, [&](std::uint64_t first, const Buffer& data, const Stream& stream) {
        enqueue(mode, advanced(counter, first / 16), data.region(), data.region(), stream.queue());
      });
}

void KernelCipher::on_device(Mode mode, const Counter& counter, const Buffer& in, const Buffer& out,
                             const Stream& stream) const {
  if ((in.region().offset | out.region().offset) % block_bytes(family()) == 0) {
    enqueue(mode, counter, in.region(), out.region(), stream.queue());
    return;
  }
  const Buffer aligned(device(), std::min(in.size(), staging_bytes(device().info())));
  for (std::uint64_t first = 0; first < in.size(); first += aligned.size()) {
    const Buffer chunk = aligned.slice(0, std::min(aligned.size(), in.size() - first));
    stream.copy(in.slice(first, chunk.size()), chunk);
    enqueue(mode, advanced(counter, first / 16), chunk.region(), chunk.region(), stream.queue());
    stream.copy(chunk, out.slice(first, chunk.size()));
  }
}

}  // namespace kerngauge::ops
