#include "ops/hash/hash_kernel.hpp"

#include <utility>

#include "ops/hash/batch.cl.hpp"
#include "ops/hash/compression.hpp"
#include "ops/hash/reader.cl.hpp"
#include "ops/hash/words.cl.hpp"
#include "ops/staging.hpp"
#include "system/bytes.hpp"
#include "system/sizes.hpp"

namespace kerngauge::ops {
namespace {

/// Where a chunk that starts at message `first` ends. It has one message even if that is larger.
std::uint64_t chunk_end(const Pipeline& pipeline, const Hash& hash, const Layout& layout,
                        std::uint64_t first) {
  // A thread takes a message, so a piece of long ones grows until it has some thousands.
  const std::uint64_t total = layout.start(layout.count) - layout.start(0);
  const std::uint64_t wanted = std::max(
      pipeline.piece_bytes(total + layout.count * hash.kind().keep), total / layout.count * 2048);
  const std::uint64_t room =
      std::min({wanted, Pipeline::most_shared_bytes, staging_bytes(hash.device().info())});
  const std::uint64_t most =
      std::min(layout.count, first + room / std::max<std::size_t>(hash.kind().keep, 16));
  std::uint64_t end = first + 1;
  for (std::uint64_t step = std::bit_floor(most - first); step != 0; step /= 2) {
    if (end + step <= most && layout.start(end + step) - layout.start(first) <= room) end += step;
  }
  return end;
}

class HashKernel final : public Hash {
 public:
  HashKernel(const Device& device, const HashKind& kind, const Shape& shape)
      : Hash(device, kind), shape_(shape), pipeline_(Pipeline::of(device)) {}

 private:
  void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const override {
    // The whole batch decides, so that a short last piece compiles no second kernel.
    const bool specialised = worth_specialising(layout);
    hash_in_pieces(
        *pipeline_, *this, shape_, layout, in, out, [&](const Layout& part, Piece& piece) {
          const ConstByteSpan bounds = system::bytes_of(part.bounds);
          piece.extra.assign(bounds.begin(), bounds.end());
          piece.enqueue = [this, specialised, sizes = Layout{part.count, part.length}](
                              const Buffer& messages, const Buffer& on_device,
                              const Buffer& digests, const Stream& stream) {
            enqueue_hash(kind(), sizes, specialised, shape_, messages, on_device, digests, stream);
          };
        });
  }

  void on_device(const Layout& layout, const Buffer& in, const Buffer& out,
                 const Stream& stream) const override {
    const bool aligned = (in.region().offset | out.region().offset) % 16 == 0;
    const Buffer bounds =
        layout.bounds.empty() ? in.slice(0, 0) : Buffer(device(), system::bytes_of(layout.bounds));
    enqueue_hash(kind(), layout, aligned && worth_specialising(layout), shape_, in, bounds, out,
                 stream);
  }

  Shape shape_;
  std::shared_ptr<Pipeline> pipeline_;
};

}  // namespace

void hash_in_pieces(Pipeline& pipeline, const Hash& hash, const Shape& shape, const Layout& layout,
                    ConstByteSpan in, ByteSpan out,
                    const std::function<void(const Layout& part, Piece& piece)>& complete) {
  const std::size_t keep = hash.kind().keep;
  std::uint64_t end = 0;
  pipeline.run(shape.streams.value_or(Pipeline::usual_streams), [&]() -> std::optional<Piece> {
    if (end == layout.count) return std::nullopt;
    const std::uint64_t first = std::exchange(end, chunk_end(pipeline, hash, layout, end));
    const std::uint64_t origin = layout.start(first);
    std::vector<std::uint64_t> bounds;
    for (std::uint64_t i = first; i <= end && !layout.bounds.empty(); ++i)
      bounds.push_back(layout.bounds[i] - origin);
    Piece piece{.in = in.subspan(origin, layout.start(end) - origin),
                .out = out.subspan(first * keep, (end - first) * keep)};
    complete({end - first, layout.length, bounds}, piece);
    return piece;
  });
}

bool worth_specialising(const Layout& layout) {
  return layout.bounds.empty() && layout.count >= (1U << 16) && padded_blocks(layout.length) <= 2;
}

Launch hash_kernel_launch(const DeviceInfo& device, const HashKind& kind, const Layout& layout,
                          bool specialised, const Shape& shape) {
  // Small blocks spread a few long messages over all the schedulers, one warp on each.
  device::Program program{.entry = specialised ? "hash_short" : "hash_any",
                          .files = compression_files(kind.algorithm),
                          .block = block_threads(device, shape, specialised ? 256 : 128),
                          .takes_smaller_blocks = true};
  program.files.insert(program.files.end(), {embedded::ops_hash_words, embedded::ops_hash_reader,
                                             embedded::ops_hash_batch});
  program.macros.emplace_back("DIGEST_BYTES", digest_size(kind.algorithm));
  program.macros.emplace_back("IS_SHORT", 0);
  if (specialised) {
    program.macros.emplace_back("LENGTH", layout.length);
    program.macros.emplace_back("KEEP", kind.keep);
  }
  const auto count = static_cast<double>(layout.count);
  // Several short messages a thread spread the cost of starting it, if that leaves no unit idle.
  // MD5 waits for memory, which serves it best when the blocks in flight lie close together.
  const std::uint64_t blocks = divide_up(layout.count, program.block);
  const std::uint64_t each = !specialised ? 1 : kind.algorithm == HashAlgorithm::md5 ? 4 : 32;
  const std::uint64_t plenty = std::min<std::uint64_t>(blocks, 64ULL * device.compute_units);
  const unsigned grid = grid_blocks(device, shape, std::max(divide_up(blocks, each), plenty), 4096);
  return {std::move(program),
          grid,
          {.logic_ops = count * least_logic_ops(kind, layout.length, specialised),
           .memory_bytes = count * static_cast<double>(layout.length + kind.keep)}};
}

void enqueue_hash(const HashKind& kind, const Layout& layout, bool specialised, const Shape& shape,
                  const Buffer& in, const Buffer& bounds, const Buffer& out, const Stream& stream) {
  using device::by_value;
  const Device& device = stream.device();
  const Launch launch = hash_kernel_launch(device.info(), kind, layout, specialised, shape);
  device::Kernel& kernel = device.backend().kernel(launch.program);
  const device::Region from = in.region();
  const device::Region to = out.region();
  if (specialised) {
    stream.queue().launch(kernel, launch.grid,
                          {from.memory, by_value(from.offset), to.memory, by_value(to.offset),
                           by_value(layout.count), by_value(opaque_one)});
    return;
  }
  const bool mixed = bounds.size() != 0;
  stream.queue().launch(kernel, launch.grid,
                        {from.memory, by_value(from.offset), to.memory, by_value(to.offset),
                         by_value(layout.count), by_value(opaque_one),
                         by_value(static_cast<std::uint32_t>(kind.keep)), by_value(layout.length),
                         by_value(static_cast<std::uint32_t>(mixed)), bounds.region().memory});
}

std::shared_ptr<const Hash> make_hash_kernel(const Device& device, const HashKind& kind,
                                             const Shape& shape) {
  return std::make_shared<HashKernel>(device, kind, shape);
}

}  // namespace kerngauge::ops
