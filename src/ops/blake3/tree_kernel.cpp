// The host's side of blake3.cl.
#include "ops/blake3/blake3.cl.hpp"
#include "ops/blake3/tree_hash.hpp"
#include "ops/scratch.hpp"
#include "ops/hash/compression.hpp"
#include "ops/hash/hash_kernel.hpp"
#include "ops/hash/words.cl.hpp"
#include "ops/launching.hpp"
#include "ops/pipeline.hpp"
#include "system/bytes.hpp"

namespace kerngauge::ops::blake3 {
namespace {

/// blake3.cl has the same struct.
struct Pass {
  std::uint64_t count, length, jobs, jobs_at, nodes_at, first_chunk;
  std::uint32_t mixed, level, is_root, keep;
};

/// The passes over a batch, and for mixed lengths the tables that they read.
struct Passes {
  Passes(const Layout& layout, std::size_t keep, std::uint64_t first_chunk = 0, bool is_root = true)
      : bytes(layout.start(layout.count) - layout.start(0)) {
    const bool mixed = !layout.bounds.empty();
    tables.assign(layout.bounds.begin(), layout.bounds.end());
    for (std::uint32_t level = 0;; ++level) {
      Pass pass{
          layout.count, layout.length, 0,     tables.size(), level == 0 ? 0 : all.back().jobs_at,
          first_chunk,  mixed,         level, is_root,       static_cast<std::uint32_t>(keep)};
      if (!mixed) pass.jobs = layout.count * jobs_of(layout.length, level);
      for (std::uint64_t i = 0; mixed && i < layout.count; ++i) {
        tables.push_back(pass.jobs);
        pass.jobs += jobs_of(layout.start(i + 1) - layout.start(i), level);
      }
      if (pass.jobs == 0) {
        tables.resize(pass.jobs_at);
        return;
      }
      all.push_back(pass);
    }
  }

  /// None once the message has its digest.
  static std::uint64_t jobs_of(std::uint64_t size, std::uint32_t level) {
    const std::uint64_t last = chunks_in(size) - 1;
    return level != 0 && last >> (2 * level - 2) == 0 ? 0 : (last >> 2 * level) + 1;
  }

  std::uint64_t bytes;
  std::vector<Pass> all;
  std::vector<std::uint64_t> tables;
};

class TreeKernel final : public TreeHash {
 public:
  TreeKernel(const Device& device, const HashKind& kind, const Shape& shape)
      : TreeHash(device, kind), shape_(shape), pipeline_(Pipeline::of(device)) {}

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
  static Passes passes_of(const Subtree& subtree) {
    return {{.count = 1, .length = subtree.size}, 32, subtree.first_chunk, false};
  }

  void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const override {
    hash_in_pieces(*pipeline_, *this, shape_, layout, in, out,
                   [&](const Layout& part, Piece& piece) {
                     const auto passes = std::make_shared<Passes>(part, kind().keep);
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
    const Passes passes(layout, kind().keep);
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
      for (const Pass& pass : all) {
        enqueue(stream, launch_of(pass, passes.bytes),
                pass.level == 0 ? in : values[1 - pass.level % 2], values[pass.level % 2], out,
                tables.region().memory, pass, opaque_one);
      }
    });
  }

  [[nodiscard]] Launch launch_of(const Pass& pass, std::uint64_t bytes) const {
    const unsigned block = block_threads(device().info(), shape_, 128);
    // The first pass stands for all: a block for each 64 bytes, and a parent for each further
    // chunk.
    const std::uint64_t blocks =
        pass.level != 0 ? 0 : std::max(bytes / 64, pass.jobs) + pass.jobs - pass.count;
    return {{.entry = pass.level == 0 ? "blake3_chunks" : "blake3_parents",
             .files = {compression_files(HashAlgorithm::blake3)[0], embedded::ops_hash_words,
                       embedded::ops_blake3_blake3},
             .macros = {{"DIGEST_BYTES", 32}, {"MOST_SIGNIFICANT_FIRST", 0}},
             .block = block,
             .takes_smaller_blocks = true},
            grid_for(shape_, pass.jobs, block),
            {.logic_ops = 448 * static_cast<double>(blocks)}};
  }

  Shape shape_;
  std::shared_ptr<Pipeline> pipeline_;
  mutable Scratch scratch_;
};

}  // namespace

std::shared_ptr<const TreeHash> make_tree_kernel(const Device& device, const HashKind& kind,
                                                 const Shape& shape) {
  return std::make_shared<TreeKernel>(device, kind, shape);
}

}  // namespace kerngauge::ops::blake3
