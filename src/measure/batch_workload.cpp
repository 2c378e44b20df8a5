#include "measure/batch_workload.hpp"

#include "measure/baseline.hpp"
#include "measure/comparison.hpp"
#include "measure/room.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

Reference fitting(const DeviceInfo& device, Reference reference) {
  require_room(device, reference.input_bytes() + reference.output.total_bytes);
  return reference;
}

std::uint64_t chunk_bytes() { return 2 * MiB * system::thread_count(); }

/// Random bytes can be cut anywhere, so even a long item of them needs no more than a chunk.
Reference cut_for_upload(Reference reference) {
  if (!reference.fill) reference.output = reference.input = {1, reference.input.total_bytes};
  return reference;
}

std::uint64_t staged_bytes(const Reference& reference) {
  const Reference uploads = cut_for_upload(reference);
  return std::max(uploads.input.bytes(0, uploads.items_in(chunk_bytes())),
                  reference.output.bytes(0, reference.items_in(chunk_bytes())));
}

/// Calls `visit(first, count)` for each run of items that makes a chunk.
void each_chunk(const Reference& reference, const auto& visit) {
  const std::uint64_t count = reference.output.count();
  const std::uint64_t most = reference.items_in(chunk_bytes());
  for (std::uint64_t first = 0; first < count; first += most)
    visit(first, std::min(most, count - first));
}

}  // namespace

BatchWorkload::BatchWorkload(const Device& device, std::uint64_t seed, Reference reference,
                             Operation operation, const std::optional<Device>& source)
    : seed_(seed),
      reference_(fitting(device.info(), std::move(reference))),
      operation_(std::move(operation)),
      in_(source.value_or(device), reference_.input_bytes()),
      out_(device, reference_.output.total_bytes, seed),
      staging_(device, staged_bytes(reference_)) {
  const Reference uploads = cut_for_upload(reference_);
  each_chunk(uploads, [&](std::uint64_t first, std::uint64_t count) {
    const std::uint64_t offset = first * uploads.input.item_bytes;
    const ByteSpan chunk = staging_.bytes().first(uploads.input.bytes(first, count));
    for (unsigned operand = 0; operand < reference_.operands; ++operand) {
      make_inputs(uploads, seed_, operand, first, chunk);
      const Stopwatch watch;
      reference_.operand(in_, operand).slice(offset, chunk.size()).upload(chunk);
      transfers_.upload_time += watch.elapsed().count();
    }
  });
}

results::Check BatchWorkload::check(const Stream& stream) {
  stream.finish();
  const Items& output = reference_.output;
  results::Check check = begin_check(reference_);
  check.stray_bytes = out_.stray_bytes();
  each_chunk(reference_, [&](std::uint64_t origin, std::uint64_t count) {
    const ByteSpan chunk = staging_.bytes().first(output.bytes(origin, count));
    const Stopwatch watch;
    out_.data().slice(origin * output.item_bytes, chunk.size()).download(chunk);
    transfers_.download_time += watch.elapsed().count();
    compare(reference_, seed_, origin, chunk, check);
  });
  return check;
}

std::optional<results::Transfers> BatchWorkload::transfers() const {
  if (!device::runs_kernels(in_.device().info())) return std::nullopt;
  return transfers_;
}

Workload::BaselineTimer BatchWorkload::baseline() const {
  if (reference_.baseline) return reference_.baseline;
  if (!reference_.is_baseline) return {};
  return [reference = reference_, seed = seed_](double amount) {
    return time_reference(reference, seed, amount);
  };
}

}  // namespace kerngauge::measure
