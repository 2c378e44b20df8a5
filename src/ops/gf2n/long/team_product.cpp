#include "ops/gf2n/long/team_product.hpp"

#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/long/fold.hpp"
#include "ops/gf2n/long/rows.cl.hpp"
#include "ops/gf2n/long/slices.cl.hpp"
#include "ops/gf2n/long/team.cl.hpp"
#include "ops/gf2n/product.cl.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// Long slices take fewer products, and short ones give work to more threads.
constexpr std::uint64_t long_slice_words = 16;
constexpr std::uint64_t short_slice_words = 8;

/// Elements in the fewest slices of up to some length.
struct Cut {
  Cut(std::uint64_t words, std::uint64_t longest)
      : team(divide_up(words, longest)), slice_words(divide_up(words, team)) {}

  /// The slots of slices.cl.
  [[nodiscard]] std::uint64_t team_bytes(bool squares) const {
    return 8 * (slice_words | 1) * ((squares ? 2 : 4) * team + 1);
  }

  /// The number of teams that leaves the least of a block's last warp idle; 0 if none fits.
  [[nodiscard]] std::uint64_t teams_on(const DeviceInfo& device, bool squares) const {
    const std::uint64_t most =
        std::min({std::min(device.max_block_threads, 128U) / team,
                  device.local_bytes / team_bytes(squares), std::uint64_t{32}});
    std::uint64_t best = most;
    for (std::uint64_t teams = most; 2 * teams > most; --teams) {
      if (teams * round_up(best * team, 32) > best * round_up(teams * team, 32)) best = teams;
    }
    return best;
  }

  std::uint64_t team, slice_words;
};

}  // namespace

std::unique_ptr<TeamProduct> TeamProduct::make(const DeviceInfo& device, std::uint32_t bits,
                                               bool clmul) {
  for (const std::uint64_t longest : {short_slice_words, long_slice_words}) {
    if (Cut(words_for(bits), longest).teams_on(device, false) == 0) return nullptr;
  }
  return std::make_unique<TeamProduct>(device, bits, clmul);
}

TeamProduct::TeamProduct(const DeviceInfo& device, std::uint32_t bits, bool clmul)
    : device_(device), words_(words_for(bits)), clmul_(clmul) {}

void TeamProduct::multiply(const Rows& a, const Rows& b, const Modulus* sparse, const Rows& out,
                           const Buffer& /*room*/, std::uint32_t count,
                           const Stream& stream) const {
  enqueue(stream, launch_of(b.step == 0 && count > 1 ? Job::by_one : Job::pairs, sparse, count), a,
          b, out, count);
}

void TeamProduct::square(const Rows& a, const Modulus& sparse, const Rows& out, std::uint32_t count,
                         const Stream& stream) const {
  enqueue(stream, launch_of(Job::squares, &sparse, count), a, a, out, count);
}

Launch TeamProduct::launch_of(Job job, const Modulus* sparse, std::uint32_t count) const {
  const bool squares = job == Job::squares;
  const bool fills_device = count * words_ >= long_slice_words * 128 * device_.compute_units;
  const Cut cut(words_, fills_device && clmul_ && !squares ? long_slice_words : short_slice_words);
  const std::uint64_t teams = cut.teams_on(device_, squares);
  const Digits digits(cut.slice_words, clmul_);
  device::Program program{
      .entry = "gf_team_product",
      .files = {embedded::ops_gf2n_carryless, embedded::ops_gf2n_product,
                embedded::ops_gf2n_long_rows, embedded::ops_gf2n_long_slices},
      .macros = {{"CLMUL", clmul_},
                 {"WORDS", cut.slice_words},
                 {"DIGIT", digits.words},
                 {"UNROLLED", device_.is_gpu && clmul_},
                 {"ROW_WORDS", words_},
                 {"TEAM", cut.team},
                 {"TEAMS", teams},
                 {"SQUARES", squares},
                 {"SINGLE", job == Job::by_one},
                 {"REDUCES", sparse != nullptr}},
      .block = static_cast<unsigned>(teams * cut.team),
      // The registers are capped, so that a scheduler has three warps, or four without clmad.
      .resident_blocks =
          static_cast<unsigned>((clmul_ ? 12 : 16) / divide_up(teams * cut.team, 32)),
      .pool_bytes = static_cast<unsigned>(teams * cut.team_bytes(squares))};
  if (sparse != nullptr) add_fold(program, *sparse);
  program.files.push_back(embedded::ops_gf2n_long_team);
  const std::uint64_t products = squares ? 0 : cut.team * cut.team * digits.products;
  return {std::move(program), grid_for({}, count, teams),
          word_products(clmul_, static_cast<double>(count * products))};
}

}  // namespace kerngauge::ops::gf2n
