// The engine for elements too long for a thread. Under a dense modulus, a product goes to scratch
// memory whole, and further launches reduce it.
#include <fmt/format.h>

#include <array>
#include <kerngauge/error.hpp>
#include <utility>

#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/long/euclid.cl.hpp"
#include "ops/gf2n/long/fold.hpp"
#include "ops/gf2n/long/fold_rows.cl.hpp"
#include "ops/gf2n/long/linear.cl.hpp"
#include "ops/gf2n/long/rows.cl.hpp"
#include "ops/gf2n/long/team_product.hpp"
#include "ops/gf2n/xor.hpp"
#include "ops/staging.hpp"
#include "system/lazy.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// Some of a call's elements, and the scratch memory for them.
struct Chunk {
  const LongProduct& multiplier;
  std::uint64_t first;
  std::uint32_t count;
  Rows product;
  Rows spare_product, quotient;  ///< For a dense modulus.
  Buffer room;                   ///< For the multiplier.
};

class LongEngine final : public KernelEngine {
 public:
  LongEngine(const Device& on, Modulus under, const Tuning& tuning)
      : KernelEngine(on, std::move(under), tuning),
        degree_(static_cast<std::uint32_t>(modulus().degree())),
        words_(static_cast<std::uint32_t>(modulus().words())) {
    if (tuning.shape.block || tuning.shape.grid) {
      throw Unsupported(
          fmt::format("past degree {}, block and grid cannot be set", most_register_degree));
    }
    if (degree_ <= most_team_degree) team_ = TeamProduct::make(on.info(), degree_, clmul());
    fourier_ = make_fourier_product(on, degree_, clmul());
  }

  void add(Array a, Array b, Array out, const Stream& stream) const override {
    const bool aligned = (a.region().offset | b.region().offset | out.region().offset) % 16 == 0;
    if (a.size() == b.size() && aligned) return enqueue_xor(a, b, out, stream);
    const std::uint64_t most = (1U << 28) / words_;
    for (std::uint64_t first = 0; first < count_of(out); first += most) {
      const auto count = static_cast<std::uint32_t>(std::min(most, count_of(out) - first));
      add_windows(rows(a, first), 0, rows(b, first), 0, rows(out, first), count, stream);
    }
  }

  void multiply(Array a, Array b, Array out, const Stream& stream) const override {
    if (modulus().sparse()) {
      const LongProduct& multiplier = multiplier_for(count_of(out));
      return in_chunks(count_of(out), multiplier.room_words(), stream,
                       [&](std::uint64_t first, std::uint32_t count, const Buffer& room) {
                         multiplier.multiply(rows(a, first), rows(b, first), &modulus(),
                                             rows(out, first), room, count, stream);
                       });
    }
    reduce_products(out, stream, [&](const Chunk& chunk) {
      chunk.multiplier.multiply(rows(a, chunk.first), rows(b, chunk.first), nullptr, chunk.product,
                                chunk.room, chunk.count, stream);
    });
  }

  void square(Array a, Array out, const Stream& stream) const override {
    if (modulus().sparse() && team_) {
      return in_chunks(count_of(out), 0, stream,
                       [&](std::uint64_t first, std::uint32_t count, const Buffer& /*none*/) {
                         team_->square(rows(a, first), modulus(), rows(out, first), count, stream);
                       });
    }
    reduce_products(out, stream, [&](const Chunk& chunk) {
      enqueue(stream, linear_launch("gf_spread", chunk.count),
              Rows{part(a, chunk.first, chunk.count), words_}, chunk.product, chunk.count);
    });
  }

 private:
  void invert_by_euclid(Array a, Array out, const Buffer& failed,
                        const Stream& stream) const override {
    const Buffer& whole =
        whole_modulus_.get([&] { return Buffer(device(), bytes_of(modulus().polynomial())); });
    const std::uint32_t room_words = 4 * (degree_ / 64 + 1 + 2 * degree_ / 64 + 1);
    const auto count = static_cast<std::uint32_t>(count_of(a));
    // Each jump takes four products for each word, and the words grow from one element's to three.
    const double products = count * (2.0 * degree_ / 63) * 4 * 2 * (words_ - 1);
    const Launch launch{{.entry = "gf_long_euclid",
                         .files = {embedded::ops_gf2n_carryless, embedded::ops_gf2n_long_rows,
                                   embedded::ops_gf2n_long_euclid},
                         .macros = {{"CLMUL", clmul()}},
                         .block = block_threads(device().info(), {}, words_ <= 1024 ? 128 : 512),
                         .takes_smaller_blocks = true,
                         .pool_bytes = 48},
                        grid_blocks(device().info(), {}, count, words_ <= 1024 ? 8 : 1),
                        word_products(clmul(), products)};
    scratch_.lend(8ULL * room_words * launch.grid, stream, [&](const Buffer& room) {
      enqueue(stream, launch, Rows{a, words_}, Rows{whole, 0}, Rows{room, room_words},
              Rows{out, words_}, failed.region().memory, count, degree_);
    });
  }

  /// A long team does less work than a transform, but a few of them leave the device idle.
  [[nodiscard]] const LongProduct& multiplier_for(std::uint64_t count) const {
    const bool idle = degree_ > most_lone_team_degree && 8 * count < device().info().compute_units;
    return team_ && !idle ? *team_ : *fourier_;
  }

  /// The rows from `first` on. A single element serves for all.
  [[nodiscard]] Rows rows(Array a, std::uint64_t first) const {
    if (count_of(a) == 1) return {a, 0};
    return {part(a, first, count_of(a) - first), words_};
  }

  [[nodiscard]] Launch linear_launch(const char* entry, std::uint32_t count) const {
    const unsigned block = block_threads(device().info(), {}, 256);
    return {{.entry = entry,
             .files = {embedded::ops_gf2n_carryless, embedded::ops_gf2n_long_rows,
                       embedded::ops_gf2n_long_linear},
             .macros = {{"CLMUL", clmul()}},
             .block = block,
             .takes_smaller_blocks = true},
            grid_for({}, std::uint64_t{count} * words_, block)};
  }

  void add_windows(const Rows& a, std::uint32_t a_first, const Rows& b, std::uint32_t b_first,
                   const Rows& out, std::uint32_t count, const Stream& stream) const {
    enqueue(stream, linear_launch("gf_window", count), a, a_first, b, b_first,
            Rows{out.buffer, words_}, count, degree_);
  }

  /// Calls `work(first, count, room)` on as many elements at a time as have `room_words` each in
  /// scratch memory.
  void in_chunks(std::uint64_t all, std::uint64_t room_words, const Stream& stream,
                 const auto& work) const {
    const std::uint64_t most = std::clamp<std::uint64_t>(
        room_words == 0 ? 1U << 30 : staging_bytes(device().info()) / (8 * room_words), 1, all);
    scratch_.lend(8 * most * room_words, stream, [&](const Buffer& room) {
      for (std::uint64_t first = 0; first < all; first += most)
        work(first, static_cast<std::uint32_t>(std::min(most, all - first)), room);
    });
  }

  /// Has `make_products` fill each chunk's `product`, and reduces that into `out`.
  void reduce_products(Array out, const Stream& stream, const auto& make_products) const {
    const LongProduct& multiplier = multiplier_for(count_of(out));
    const std::uint32_t spare = modulus().sparse() ? 0 : words_;
    const std::uint32_t room = modulus().sparse() ? 0 : multiplier.room_words();
    in_chunks(count_of(out), 2ULL * words_ + 3ULL * spare + room, stream,
              [&](std::uint64_t first, std::uint32_t count, const Buffer& scratch) {
                std::uint64_t used = 0;
                const auto take = [&](std::uint32_t step) {
                  const std::uint64_t size = 8ULL * count * step;
                  return Rows{scratch.slice(std::exchange(used, used + size), size), step};
                };
                const Chunk chunk{multiplier,       first,           count,
                                  take(2 * words_), take(2 * spare), take(spare),
                                  take(room).buffer};
                make_products(chunk);
                reduce(chunk, {part(out, first, count), words_}, stream);
              });
  }

  /// As registers/reduced.cl does.
  void reduce(const Chunk& chunk, const Rows& out, const Stream& stream) const {
    const auto& [multiplier, first, count, product, spare, quotient, room] = chunk;
    if (modulus().sparse()) {
      Launch fold = linear_launch("gf_fold", count);
      add_fold(fold.program, modulus());
      fold.program.files.push_back(embedded::ops_gf2n_long_fold_rows);
      fold.starts_early = true;
      return enqueue(stream, fold, product, out, count);
    }
    const auto& [zero, reciprocal, tail] = constants_.get([&] {
      return std::array{Rows{element({}), 0}, Rows{element(modulus().reciprocal()), 0},
                        Rows{element(modulus().tail()), 0}};
    });
    add_windows(product, degree_, zero, 0, quotient, count, stream);
    multiplier.multiply(quotient, reciprocal, nullptr, spare, room, count, stream);
    add_windows(quotient, 0, spare, degree_, quotient, count, stream);
    multiplier.multiply(quotient, tail, nullptr, spare, room, count, stream);
    add_windows(product, 0, spare, 0, out, count, stream);
  }

  std::uint32_t degree_;
  std::uint32_t words_;
  std::unique_ptr<TeamProduct> team_;
  std::unique_ptr<LongProduct> fourier_;
  mutable Scratch scratch_;
  mutable system::Lazy<std::array<Rows, 3>> constants_;
  mutable system::Lazy<Buffer> whole_modulus_;
};

}  // namespace

std::shared_ptr<const Engine> make_long_engine(const Device& device, Modulus modulus,
                                               const Tuning& tuning) {
  return std::make_shared<LongEngine>(device, std::move(modulus), tuning);
}

}  // namespace kerngauge::ops::gf2n
