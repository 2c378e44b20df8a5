#include "ops/gf2n/long/convolution.hpp"

#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/long/fold.hpp"
#include "ops/gf2n/long/fold_rows.cl.hpp"
#include "ops/gf2n/long/fourier.cl.hpp"
#include "ops/gf2n/long/pieces.cl.hpp"
#include "ops/gf2n/long/rows.cl.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// Four points fill a sector of device memory, and the fewest that a block moves side by side.
constexpr unsigned least_lines = 4;

/// As few groups as fit, of about equal size; the largest last.
std::vector<Axes> grouped(const Axes& axes, std::uint64_t longest_line) {
  for (std::size_t count = 2;; ++count) {
    std::vector<Axes> groups(count);
    for (const unsigned length : axes)
      std::ranges::min_element(groups, {}, points_in)->push_back(length);
    std::ranges::sort(groups, {}, points_in);
    if (points_in(groups.back()) <= longest_line) return groups;
  }
}

/// The table that fourier.cl calls `roots`.
Words root_table(const Axes& axes) {
  Words table;
  for (const unsigned length : axes) {
    const unsigned pairs = length / 2;
    const Words roots = roots_of_unity(length);
    for (unsigned i = 0; i < pairs * pairs; ++i) {
      const unsigned power = (i / pairs + 1) * (i % pairs + 1) % length;
      table.insert(table.end(), {roots[power], roots[power] ^ roots[(length - power) % length]});
    }
  }
  return table;
}

}  // namespace

Convolution::Convolution(Device device, std::uint64_t cycle_bits, bool clmul,
                         std::uint64_t local_bytes)
    : device_(std::move(device)),
      clmul_(clmul),
      // A block holds its points twice, eight bytes each.
      most_tile_(std::min(device_.info().local_bytes, local_bytes) / 16),
      groups_(grouped(axes_for(cycle_bits), most_tile_ / least_lines)) {
  for (const Axes& group : groups_) axes_.insert(axes_.end(), group.begin(), group.end());
  for (std::size_t i = 0; i < axes_.size(); ++i) lengths_ |= std::uint64_t{axes_[i]} << 8 * i;
}

std::uint32_t Convolution::room_words() const {
  return static_cast<std::uint32_t>(2 * points_in(axes_));
}

void Convolution::multiply(const Factor& a, const Factor& b, const Buffer& room,
                           std::uint32_t count, const Stream& stream) const {
  device::Memory* const roots = roots_.get([&] {
    return &device_.backend().table("roots " + std::to_string(lengths_),
                                    bytes_of(root_table(axes_)));
  });
  const auto run = [&](const char* entry, std::size_t group, std::uint32_t rows, bool is_first) {
    Launch launch = transform(entry, group, rows, count);
    launch.starts_early = !is_first;
    enqueue(stream, launch, a.rows, a.first, a.bits, b.rows, b.first, b.bits,
            Rows{room, room_words() / 2}, roots, rows, count);
  };
  const std::size_t last = groups_.size() - 1;
  for (std::size_t i = 0; i < last; ++i) run("gf_fourier_forward", i, 2 * count, i == 0);
  run("gf_fourier_middle", last, count, false);
  for (std::size_t i = last; i-- != 0;) run("gf_fourier_back", i, count, false);
}

void Convolution::store(const Buffer& room, std::uint32_t count, const Rows& out,
                        const Stream& stream) const {
  enqueue(stream, joining("gf_pieces_join", std::uint64_t{count} * out.step),
          Rows{room, room_words() / 2}, out, count);
}

void Convolution::store_reduced(const Buffer& room, std::uint32_t count, const Modulus& sparse,
                                const Rows& out, const Stream& stream) const {
  Launch launch = joining("gf_pieces_fold", count * sparse.words());
  add_fold(launch.program, sparse);
  launch.program.files.push_back(embedded::ops_gf2n_long_fold_rows);
  enqueue(stream, launch, Rows{room, room_words() / 2}, out, count);
}

void Convolution::store_window(const Buffer& room, std::uint32_t first, std::uint32_t bits,
                               bool adds, const Buffer& out, const Stream& stream) const {
  enqueue(stream, joining("gf_pieces_window", words_for(bits)), Rows{room, room_words() / 2}, out,
          first, bits, std::uint32_t{adds});
}

Launch Convolution::joining(const char* entry, std::uint64_t words) const {
  const unsigned block = block_threads(device_.info(), {}, 128);
  return {.program = {.entry = entry,
                      .files = {embedded::ops_gf2n_long_rows, embedded::ops_gf2n_long_pieces},
                      .macros = {{"PIECE_BITS", piece_bits}, {"PIECES", points_in(axes_)}},
                      .block = block,
                      .takes_smaller_blocks = true},
          .grid = grid_for({}, words, block),
          .starts_early = true};
}

Launch Convolution::transform(const char* entry, std::size_t group, std::uint32_t rows,
                              std::uint32_t count) const {
  const bool middle = group + 1 == groups_.size();
  const std::uint64_t line = points_in(groups_[group]);
  // The middle holds lines of both factors, and they lie whole in memory.
  const std::uint64_t factors = middle ? 2 : 1;
  std::uint64_t lines = middle ? 1 : least_lines;
  // Few points leave the device idle, so they are shared out more finely, and to more threads.
  const bool are_few = count * points_in(axes_) < 1024ULL * device_.info().compute_units;
  const std::uint64_t tile = std::min<std::uint64_t>(most_tile_, are_few ? 1024 : 2048);
  while (lines < 32 && 2 * factors * lines * line <= tile) lines *= 2;

  std::size_t first = 0;
  for (std::size_t i = 0; i < group; ++i) first += groups_[i].size();
  double products = 0;
  for (const double length : groups_[group])
    products += 0.75 * (length - 1) * (length - 1) / length;
  if (middle) products = 3 * products + 1;

  const std::uint64_t points = rows * points_in(axes_);
  return {{.entry = entry,
           .files = {embedded::ops_gf2n_carryless, embedded::ops_gf2n_long_rows,
                     embedded::ops_gf2n_long_fourier},
           .macros = {{"CLMUL", clmul_},
                      {"PIECE_BITS", piece_bits},
                      {"AXES", lengths_},
                      {"FIRST_AXIS", first},
                      {"END_AXIS", first + groups_[group].size()},
                      {"LINES", lines},
                      {"SHARES_POINTS", clmul_ && !are_few}},
           .block = block_threads(device_.info(), {}, are_few ? 512 : 128),
           .takes_smaller_blocks = true,
           .pool_bytes = static_cast<unsigned>(16 * factors * lines * line)},
          grid_for({}, points, lines * line),
          word_products(clmul_, products * static_cast<double>(points))};
}

}  // namespace kerngauge::ops::gf2n
