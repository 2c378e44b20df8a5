#include "ops/gf2n/registers/plan.hpp"

#include <array>
#include <cmath>

#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/product.cl.hpp"
#include "ops/gf2n/registers/groups.cl.hpp"
#include "ops/gf2n/registers/inverse.cl.hpp"
#include "ops/gf2n/registers/kernels.cl.hpp"
#include "ops/gf2n/registers/packed.cl.hpp"
#include "ops/gf2n/registers/reduced.cl.hpp"
#include "ops/gf2n/registers/tile.cl.hpp"
#include "ops/gf2n/registers/value.cl.hpp"

namespace kerngauge::ops::gf2n {
namespace {

constexpr std::array entry_names{"gf_add",           "gf_multiply",     "gf_multiply_add",
                                 "gf_square",        "gf_chain",        "gf_power",
                                 "gf_evaluate",      "gf_dot",          "gf_invert_power",
                                 "gf_invert_euclid", "gf_invert_batch", "gf_group_products",
                                 "gf_group_inverses"};

bool is_one_product(Entry entry) {
  return entry == Entry::multiply || entry == Entry::multiply_add;
}

bool is_grouped(Entry entry) {
  return entry == Entry::group_products || entry == Entry::group_inverses;
}

/// Uncapped, the compiler starts all the integer products at once, and few threads fit.
unsigned resident_threads(const Modulus& modulus, bool unrolled) {
  if (modulus.words() <= 2) return modulus.degree() <= 16 ? 2048 : 1024;
  if (!unrolled) return 768;
  return modulus.words() <= 6 ? 512 : 384;
}

bool takes_b(Entry entry) {
  return entry == Entry::add || is_one_product(entry) || entry == Entry::chain ||
         entry == Entry::power;
}

}  // namespace

RegisterPlan::RegisterPlan(const DeviceInfo& device, const Modulus& modulus, bool clmul,
                           const Shape& shape, Lanes lanes)
    : device_(device),
      modulus_(modulus),
      clmul_(clmul && (modulus.degree() > 8 || lanes == Lanes::apart)),
      shape_(shape),
      lanes_(divide_up(16, modulus.element_bytes())),
      constants_{1} {
  const std::uint64_t n = modulus.degree();
  const Words reciprocal = clmul_ && n <= 32 ? modulus.quotient_of_power(64) : modulus.reciprocal();
  for (const Words& constant : {modulus.tail(), reciprocal}) {
    constants_.insert(constants_.end(), constant.begin(), constant.end());
  }
  arithmetic_.files = {embedded::ops_gf2n_registers_value};
  arithmetic_.macros = {
      {"N", n}, {"WORDS", modulus.words()}, {"ELEMENT_BYTES", modulus.element_bytes()}};
  if (n <= 16 && !clmul_ && lanes == Lanes::packed) {
    plan_packed();
  } else {
    plan_reduced();
  }
  if (clmul_ && modulus.words() <= 2 && modulus.known_irreducible()) batch_ = lanes_ > 2 ? 8 : 16;
  // Groups take a third more products than halving does, and so pay only where memory is the bound.
  if (clmul_ && modulus.sparse() && lanes_ == 1) {
    const std::uint64_t room = std::min(device.local_bytes, 18 * KiB);
    const std::uint64_t fitting = room / (group_block() * modulus.element_bytes());
    if (fitting >= 4) group_ = static_cast<unsigned>(std::min<std::uint64_t>(fitting, 16));
  }
}

unsigned RegisterPlan::group_block() const { return block_threads(device_, shape_, 32); }

std::uint64_t RegisterPlan::groups_in(std::uint64_t count) const {
  const std::uint64_t block = group_block();
  return count / (block * group_) * block + std::min(count % (block * group_), block);
}

void RegisterPlan::plan_packed() {
  arithmetic_.files.push_back(embedded::ops_gf2n_registers_packed);
  arithmetic_.macros.emplace_back("TAIL", modulus_.tail()[0]);
  const double each = static_cast<double>(modulus_.element_bytes()) / 4;
  const auto n = static_cast<double>(modulus_.degree());
  // In a loop, one factor's masks are made only once.
  product_cost_.logic_ops = each * (4 * n - 3);
  square_cost_.logic_ops = each * 2 * n;
}

void RegisterPlan::plan_reduced() {
  const std::uint64_t n = modulus_.degree();
  const std::uint64_t words = modulus_.words();
  const bool short_barrett = clmul_ && n <= 32;
  const bool sparse = modulus_.sparse() && !short_barrett;
  const auto& taps = modulus_.taps();
  const bool fold_by_product = clmul_ && sparse && taps.size() > 1 && taps[0] < 64;
  const Digits digits(words, clmul_);
  auto& macros = arithmetic_.macros;
  arithmetic_.files.insert(arithmetic_.files.end(),
                           {embedded::ops_gf2n_carryless, embedded::ops_gf2n_product,
                            embedded::ops_gf2n_registers_reduced});
  macros.insert(macros.end(), {{"CLMUL", clmul_}, {"DIGIT", digits.words}, {"SPARSE", sparse}});
  if (sparse) {
    add_taps(arithmetic_, modulus_);
    macros.emplace_back("FOLD_BY_PRODUCT", fold_by_product);
  }

  // Of each of Barrett's two products only half is needed, and a short product has no high word.
  const auto w = static_cast<double>(words);
  const double whole = n <= 32 ? (clmul_ ? 0.5 : 1.0 / 3) : static_cast<double>(digits.products);
  const double reduction = short_barrett ? 1 : !sparse ? whole : fold_by_product ? w - 0.5 : 0;
  unreduced_words_ = whole;
  product_cost_ = word_products(clmul_, whole + reduction);
  square_cost_ = word_products(clmul_, (!clmul_ ? 0 : n <= 32 ? 0.5 : w) + reduction);
  if (!clmul_) square_cost_.logic_ops += 4 * std::floor(static_cast<double>(n) / 16);
}

device::Program RegisterPlan::program_of(Entry entry) const {
  const std::uint64_t words = modulus_.words();
  device::Program program = arithmetic_;
  program.entry = entry_names[static_cast<std::size_t>(entry)];
  program.files.insert(program.files.end(),
                       {embedded::ops_gf2n_registers_inverse, embedded::ops_gf2n_registers_tile,
                        is_grouped(entry) ? embedded::ops_gf2n_registers_groups
                                          : embedded::ops_gf2n_registers_kernels});
  program.macros.emplace_back("BINARY", takes_b(entry));
  program.block = block_threads(device_, shape_, words <= 2 ? 256 : words <= 9 ? 128 : 64);
  program.takes_smaller_blocks = true;
  // Integer products are so long that loops around them cost little, and spare the compiler.
  const std::uint64_t most_unrolled = !modulus_.sparse() ? 2 : is_one_product(entry) ? 8 : 4;
  const bool unrolled = device_.is_gpu && (clmul_ || words <= most_unrolled);
  program.macros.emplace_back("UNROLLED", unrolled);
  if (device_.is_gpu && !clmul_) {
    const unsigned threads = resident_threads(modulus_, unrolled);
    program.resident_blocks = std::clamp(threads / program.block, 1U, 16U);
  }
  if (entry == Entry::invert_batch) {
    program.macros.emplace_back("BATCH", batch_);
  } else if (is_grouped(entry)) {
    program.macros.emplace_back("GROUP", group_);
    // The size of a block decides which elements form a group.
    program.block = group_block();
    program.takes_smaller_blocks = false;
    program.pool_bytes = static_cast<unsigned>(8 * words * program.block * group_);
  } else if (entry != Entry::dot && words > 2 &&
             (clmul_ || !device_.is_gpu || (unrolled && words < 8))) {
    // Tiles do not pay for long integer products, whose values need the room in L1.
    const std::uint64_t tile_bytes = 8 * words * program.block;
    const std::uint64_t pool_bytes = (takes_b(entry) ? 2 : 1) * tile_bytes;
    if (pool_bytes <= device_.local_bytes) program.pool_bytes = static_cast<unsigned>(pool_bytes);
  }
  return program;
}

Launch RegisterPlan::unreduced_products(double count) const {
  Launch launch{.program = arithmetic_, .cost = word_products(clmul_, count * unreduced_words_)};
  launch.program.macros.emplace_back("UNROLLED",
                                     device_.is_gpu && modulus_.words() <= (clmul_ ? 32 : 4));
  return launch;
}

Launch RegisterPlan::launch(Entry entry, std::uint64_t count, const Steps& steps) const {
  device::Program program = program_of(entry);
  std::uint64_t values_a_block = program.block;
  if (entry == Entry::invert_batch) values_a_block *= batch_;
  if (is_grouped(entry)) values_a_block *= group_;
  // Where the arithmetic bounds it, a few values a thread spread the cost of starting one.
  if (is_one_product(entry) && !clmul_ && modulus_.degree() > 32 && modulus_.words() <= 4)
    values_a_block *= 4;
  unsigned grid = grid_for(shape_, count, lanes_ * values_a_block);
  if (entry == Entry::dot) grid = grid_blocks(device_, {}, grid, 2048 / program.block);

  const auto total = [&](double device::Cost::* unit) {
    return static_cast<double>(count) *
           (steps.products * product_cost_.*unit + steps.squares * square_cost_.*unit);
  };
  device::Cost cost{.logic_ops = total(&device::Cost::logic_ops),
                    .carryless_ops = total(&device::Cost::carryless_ops)};
  if (entry == Entry::invert_euclid) {
    // Two shifts and four gates for each 32 bits, at each step.
    const auto n = static_cast<double>(modulus_.degree());
    cost.logic_ops = static_cast<double>(count) * (2 * n - 1) * 6 * n / 32;
  }
  return {std::move(program), grid, cost};
}

}  // namespace kerngauge::ops::gf2n
