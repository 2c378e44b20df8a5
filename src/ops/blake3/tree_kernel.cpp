// The host's side of blake3.cl.
#include "ops/blake3/blake3.cl.hpp"
#include "ops/blake3/passes.hpp"
#include "ops/blake3/tree_hash.hpp"
#include "ops/hash/compression.hpp"
#include "ops/hash/hash_kernel.hpp"
#include "ops/hash/reader.cl.hpp"
#include "ops/hash/words.cl.hpp"
#include "ops/launching.hpp"
#include "ops/pipeline.hpp"
#include "ops/scratch.hpp"
#include "system/bytes.hpp"

namespace kerngauge::ops::blake3 {
namespace {

class TreeKernel final : public TreeHash {
 public:
  TreeKernel(const Device& device, const HashKind& kind, const Shape& shape)
      : TreeHash(device, kind),
        shape_(shape),
        threads_{block_threads(device.info(), shape, 128),
                 device.info().compute_units * (device.info().is_gpu ? 1024ULL : 64)},
        pipeline_(Pipeline::of(device)) {}

  [[nodiscard]] std::uint64_t most_subtree_bytes(bool in_host_memory) const override {
    return in_host_memory ? std::bit_floor(pipeline_->piece_bytes(GiB)) : GiB;
  }

  [[nodiscard]] std::vector<NodeValue> values_of(std::span<const Subtree> subtrees,
                                                 ConstByteSpan memory) const override {
    std::vector<NodeValue> values(subtrees.size());
    std::size_t next = 0;
    pipeline_->run(Pipeline::usual_streams, [&]() -> std::optional<Piece> {
      if (next == subtrees.size()) return std::nullopt;
      const Subtree& subtree = subtrees[next];
      return Piece{.in = memory.subspan(subtree.at, subtree.size),
                   .out = values[next++],
                   .enqueue = [this, subtree](const Buffer& in, const Buffer&, const Buffer& out,
                                              const Stream& stream) {
                     run(passes_of(subtree), in, in, out, stream);
                   }};
    });
    return values;
  }

  [[nodiscard]] std::vector<NodeValue> values_of(std::span<const Subtree> subtrees,
                                                 const Buffer& memory) const override {
    std::vector<NodeValue> values(subtrees.size());
    const Buffer out = device::buffer_in_order(device(), 32 * values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      run(passes_of(subtrees[i]), memory.slice(subtrees[i].at, subtrees[i].size), out,
          out.slice(32 * i, 32), Stream::default_of(device()));
    }
    out.download(system::writable_bytes_of(values));
    return values;
  }

 private:
  [[nodiscard]] Passes passes_of(const Subtree& subtree) const {
    return {{.count = 1, .length = subtree.size}, threads_, 32, subtree.first_chunk, false};
  }

  void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const override {
    hash_in_pieces(*pipeline_, *this, shape_, layout, in, out,
                   [&](const Layout& part, Piece& piece) {
                     const auto passes = std::make_shared<Passes>(part, threads_, kind().keep);
                     const ConstByteSpan tables = system::bytes_of(passes->tables);
                     piece.extra.assign(tables.begin(), tables.end());
                     piece.enqueue = [this, passes](const Buffer& messages, const Buffer& on_device,
                                                    const Buffer& digests, const Stream& stream) {
                       run(*passes, messages, on_device, digests, stream);
                     };
                   });
  }

  void on_device(const Layout& layout, const Buffer& in, const Buffer& out,
                 const Stream& stream) const override {
    const Passes passes(layout, threads_, kind().keep);
    run(passes, in, passes.tables.empty() ? in : Buffer(device(), system::bytes_of(passes.tables)),
        out, stream);
  }

  /// Each pass reads the values of the one before, so they take turns with two stretches of
  /// scratch.
  void run(const Passes& passes, const Buffer& in, const Buffer& tables, const Buffer& out,
           const Stream& stream) const {
    const std::vector<Pass>& all = passes.all;
    const std::uint64_t even = all.size() > 1 ? 32 * all[0].jobs : 0;
    const std::uint64_t odd = all.size() > 2 ? 32 * all[1].jobs : 0;
    scratch_.lend(even + odd, stream, [&](const Buffer& room) {
      const std::array values{room.slice(0, even), room.slice(even, odd)};
      for (std::size_t i = 0; i < all.size(); ++i) {
        enqueue(stream, launch_of(all[i], passes.bytes), i == 0 ? in : values[1 - i % 2],
                values[i % 2], out, tables.region().memory, all[i], opaque_one);
      }
    });
  }

  [[nodiscard]] Launch launch_of(const Pass& pass, std::uint64_t bytes) const {
    const unsigned block = threads_.block;
    // The first pass stands for all: a block for each 64 bytes, and a parent for each further
    // chunk.
    const std::uint64_t parents = std::max(bytes / chunk_bytes, pass.count) - pass.count;
    const std::uint64_t blocks = pass.level != 0 ? 0 : std::max(bytes / 64, pass.count) + parents;
    return {{.entry = pass.level == 0 ? "blake3_chunks" : "blake3_parents",
             .files = {compression_files(HashAlgorithm::blake3)[0], embedded::ops_hash_words,
                       embedded::ops_hash_reader, embedded::ops_blake3_blake3},
             .macros = {{"DIGEST_BYTES", 32}, {"MOST_SIGNIFICANT_FIRST", 0}, {"IS_SHORT", 1}},
             .block = block,
             .resident_blocks = std::max(896 / block, 1U),
             .pool_bytes = (2 * 32 + 4) * block},
            grid_for(shape_, pass.jobs << pass.joins, block),
            {.logic_ops = 448 * static_cast<double>(blocks)},
            pass.level != 0};
  }

  Shape shape_;
  Threads threads_;
  std::shared_ptr<Pipeline> pipeline_;
  mutable Scratch scratch_;
};

}  // namespace

std::shared_ptr<const TreeHash> make_tree_kernel(const Device& device, const HashKind& kind,
                                                 const Shape& shape) {
  return std::make_shared<TreeKernel>(device, kind, shape);
}

}  // namespace kerngauge::ops::blake3
