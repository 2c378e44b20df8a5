#include "ops/gf2n/matrix/kernel_product.hpp"

#include <array>

#include "ops/gf2n/matrix/bands.cl.hpp"
#include "ops/gf2n/matrix/planes.cl.hpp"
#include "ops/gf2n/matrix/row_sums.hpp"
#include "ops/gf2n/matrix/tiles.cl.hpp"
#include "ops/launching.hpp"
#include "ops/quads.cl.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// The tiles of a product, as bands.cl numbers them.
struct Bands {
  Bands(std::uint64_t down, std::uint64_t across)
      : height(static_cast<std::uint32_t>(std::min<std::uint64_t>(down, 8))),
        tiles(round_up(down, height) * across) {}

  std::uint32_t height;
  std::uint64_t tiles;
};

/// From sm_100 on, NVIDIA's compiler only imitates `mma` on bits.
bool multiplies_bits(const DeviceInfo& device) {
  return device.api == Api::cuda && device.compute_capability >= 80 &&
         device.compute_capability <= 90;
}

/// The rows and columns of the sums that one thread keeps. Its registers limit them.
std::pair<unsigned, unsigned> tile_for(std::uint64_t words, bool clmul) {
  if (!clmul)
    return words == 1 ? std::pair(4U, 2U) : words == 2 ? std::pair(2U, 1U) : std::pair(1U, 1U);
  if (words == 1) return {4, 4};
  if (words == 2) return {4, 2};
  return {words <= 4 ? 2 : 1, 1};
}

}  // namespace

KernelMatrixProduct::KernelMatrixProduct(const Engine& engine, bool clmul, const Shape& shape)
    : engine_(engine),
      clmul_(clmul),
      shape_(shape),
      plan_(engine.device().info(), engine.modulus(), clmul, shape, RegisterPlan::Lanes::apart) {}

void KernelMatrixProduct::operator()(const MatrixProduct& product, const Stream& stream) const {
  const auto& [a, b, out, rows, inner, columns] = product;
  const DeviceInfo& device = engine_.device().info();
  if (engine_.modulus().degree() > 8) return by_tiles(product, stream);
  // Neither of the next two kernels splits the inner dimension, so each needs a result that is
  // large enough to occupy the device.
  const bool is_large = rows * columns >= std::min<std::uint64_t>(inner, 1024) * 64;
  if (is_large && multiplies_bits(device) && std::min(rows, columns) >= 32 && inner >= 128)
    return by_planes(product, stream);
  if (!is_large || columns < 1024 || std::max(rows, inner) >= 1U << 31)
    return by_tiles(product, stream);
  enqueue_row_sums(
      engine_.modulus(),
      {a, static_cast<std::uint32_t>(inner), static_cast<std::uint32_t>(rows), columns}, b, out,
      shape_, stream);
}

void KernelMatrixProduct::by_tiles(const MatrixProduct& product, const Stream& stream) const {
  const DeviceInfo& device = engine_.device().info();
  const Modulus& modulus = engine_.modulus();
  const std::uint64_t inner = product.inner;
  // A warp lies along the columns. Where those are few, it makes the transposed product. Where they
  // are too few to share the scattered reads of that, it lies along the terms.
  const bool along_terms = product.columns < (modulus.words() == 1 ? 32 : 8) && inner >= 256;
  const std::uint64_t term_lanes = along_terms ? 32 : 1;
  const bool turned = !along_terms && product.columns < std::min<std::uint64_t>(product.rows, 32);
  const std::uint64_t rows = turned ? product.columns : product.rows;
  const std::uint64_t columns = turned ? product.rows : product.columns;
  using Strides = std::array<std::uint64_t, 6>;
  const Strides steps =
      turned ? Strides{1, rows, 1, inner, 1, rows} : Strides{inner, 1, columns, 1, columns, 1};

  auto [tile_rows, tile_columns] = tile_for(modulus.words(), clmul_);
  if (along_terms) tile_columns = 1;
  const Bands bands(divide_up(rows, tile_rows), divide_up(columns, 32 / term_lanes * tile_columns));
  const std::uint64_t wanted = divide_up(32ULL * device.compute_units, bands.tiles);
  const std::uint64_t slice =
      std::clamp<std::uint64_t>(divide_up(inner, wanted), along_terms ? 256 : 64, 1U << 30);
  const std::uint64_t slices = divide_up(inner, slice);

  Launch launch =
      plan_.unreduced_products(static_cast<double>(rows * columns) * static_cast<double>(inner));
  device::Program& program = launch.program;
  program.entry = "gf_matmul";
  program.files.insert(program.files.end(),
                       {embedded::ops_gf2n_matrix_bands, embedded::ops_gf2n_matrix_tiles});
  program.macros.insert(program.macros.end(), {{"TILE_ROWS", tile_rows},
                                               {"TILE_COLUMNS", tile_columns},
                                               {"ALONG_TERMS", along_terms},
                                               {"TWO_TERMS", clmul_ && modulus.words() <= 2}});
  program.block = block_threads(device, shape_, 128);
  program.takes_smaller_blocks = true;
  launch.grid = grid_for(shape_, slices * bands.tiles, program.block / 32);
  launch.cost.memory_bytes =
      static_cast<double>(product.a.size() + product.b.size() + product.out.size());
  const auto run = [&](const Buffer& to) {
    enqueue(stream, launch, turned ? product.b : product.a, turned ? product.a : product.b, to,
            rows, inner, columns, steps, bands.tiles, bands.height, slice, plan_.constants());
  };
  if (slices * term_lanes == 1) return run(product.out);
  scratch_.lend(slices * term_lanes * product.out.size(), stream, [&](const Buffer& parts) {
    run(parts);
    engine_.sum(parts, product.out, stream);
  });
}

void KernelMatrixProduct::by_planes(const MatrixProduct& product, const Stream& stream) const {
  const DeviceInfo& device = engine_.device().info();
  const Modulus& modulus = engine_.modulus();
  const std::uint64_t rows = product.rows;
  const std::uint64_t inner = product.inner;
  const std::uint64_t columns = product.columns;
  const auto launch = [&](const char* entry, const Shape& shape, std::uint64_t threads) {
    const unsigned block = block_threads(device, shape, 128);
    return Launch{{.entry = entry,
                   .files = {embedded::ops_quads, embedded::ops_gf2n_matrix_bands,
                             embedded::ops_gf2n_matrix_planes},
                   .macros = {{"N", modulus.degree()}},
                   .block = block,
                   .takes_smaller_blocks = true},
                  grid_for(shape, threads, block)};
  };
  const auto words_of_plane = [&](std::uint64_t lines) {
    return round_up(lines, 16) * round_up(inner, 256) / 32;
  };
  const std::uint64_t a_bytes = 4 * modulus.degree() * words_of_plane(rows);
  const std::uint64_t b_bytes = 4 * modulus.degree() * words_of_plane(columns);
  const Bands bands(divide_up(rows, 16), divide_up(columns, 16));
  Launch multiplying = launch("gf_plane_product", shape_, 32 * bands.tiles);
  multiplying.cost = {.unit = device::Unit::tensor_bit,
                      .unit_ops = static_cast<double>(rows * columns) *
                                  static_cast<double>(inner * modulus.degree() * modulus.degree())};
  scratch_.lend(a_bytes + b_bytes, stream, [&](const Buffer& room) {
    const Buffer a = room.slice(0, a_bytes);
    const Buffer b = room.slice(a_bytes, b_bytes);
    enqueue(stream, launch("gf_planes", {}, words_of_plane(rows)), product.a, a, rows, inner, inner,
            std::uint64_t{1}, 0U);
    enqueue(stream, launch("gf_planes", {}, words_of_plane(columns)), product.b, b, columns, inner,
            std::uint64_t{1}, columns, 1U);
    enqueue(stream, multiplying, a, b, product.out, rows, inner, columns, bands.tiles, bands.height,
            static_cast<std::uint32_t>(modulus.polynomial()[0]));
  });
}

}  // namespace kerngauge::ops::gf2n
