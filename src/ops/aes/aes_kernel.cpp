#include "ops/aes/aes_kernel.hpp"

#include <numeric>

#include "ops/aes/aes.cl.hpp"
#include "ops/aes/inverse_sbox.cl.hpp"
#include "ops/aes/rounds.cl.hpp"
#include "ops/aes/sbox.cl.hpp"
#include "ops/aes/schedule.hpp"
#include "ops/aes/sliced_rounds.cl.hpp"
#include "ops/aes/table_rounds.cl.hpp"
#include "ops/kernel_cipher.hpp"
#include "system/bytes.hpp"
#include "system/sizes.hpp"

namespace kerngauge::ops {
namespace {

constexpr unsigned table_bytes = 32 * KiB;
constexpr unsigned block_on_gpu = 1024;

/// Blocks stay for the whole launch, because each must fill its own tables first.
unsigned blocks_a_unit(const DeviceInfo& device) { return device.vendor == Vendor::nvidia ? 1 : 4; }

/// aes.cl's `span`. Long tiles share more look-ups, and pay once a quarter of the warps have one.
std::uint32_t span_for(const DeviceInfo& device, std::uint64_t bytes, const Shape& shape) {
  const std::uint64_t each = divide_up(bytes, 16 * aes_warps(device, shape));
  return each <= 16 ? 64 : each <= 32 ? 128 : 256;
}

unsigned tables_on(const DeviceInfo& device) {
  const auto room = std::clamp<std::uint64_t>(device.local_bytes / table_bytes, 1, 4);
  return std::bit_floor(static_cast<unsigned>(room));
}

/// As many as the SM has instructions to spare for under the look-ups: more where there are more
/// rounds, and none where rotations stand in for missing tables.
unsigned deep_pairs(unsigned tables, unsigned rounds) { return tables == 4 ? (rounds - 8) / 2 : 0; }

device::Cost cost_of(std::uint64_t bytes, unsigned rounds, unsigned deep, Mode mode) {
  constexpr double gates = gates_in(embedded::ops_aes_sbox);
  constexpr double inverse_gates = gates_in(embedded::ops_aes_inverse_sbox);
  const auto blocks = static_cast<double>(divide_up(bytes, 16));
  const double sliced_rounds = 1 + deep / 4.0;
  // In counter mode, rounds 1 and 2 take 5 look-ups a block, and 27 that eight blocks share.
  const double look_ups =
      16 * (rounds - sliced_rounds) - (mode == Mode::ctr ? 32 - 5 - 27 / 8.0 : 0);
  // A gate adds two look-ups, and one run of the circuit serves two blocks.
  const double logic_ops =
      (look_ups + sliced_rounds * (mode == Mode::decrypt ? inverse_gates : gates)) / 2;
  return {blocks * look_ups, blocks * logic_ops, 2.0 * static_cast<double>(bytes)};
}

auto copies_of_table(bool decrypt) {
  return std::vector(aes_table_copies, aes::first_table(decrypt));
}

std::uint64_t big_endian(ConstByteSpan bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), std::uint64_t{0},
                         [](std::uint64_t sum, std::uint8_t byte) { return sum << 8 | byte; });
}

class AesKernel final : public KernelCipher {
 public:
  AesKernel(const Device& device, ConstByteSpan key, const Shape& shape)
      : KernelCipher(device, Family::aes, shape),
        key_bytes_(key.size()),
        shape_(shape),
        keys_{aes::schedule(key, false), aes::schedule(key, true)} {}

 private:
  void enqueue(Mode mode, const Counter& counter, device::Region in, device::Region out,
               device::Queue& queue) const override {
    using device::by_value;
    const bool decrypt = mode == Mode::decrypt;
    const Launch launch = aes_launch(device().info(), key_bytes_, mode, in.size, shape_);
    queue.launch(device().backend().kernel(launch.program), launch.grid,
                 {in.memory, by_value(in.offset / 16), out.memory, by_value(out.offset / 16),
                  by_value(in.size), by_value(span_for(device().info(), in.size, shape_)),
                  by_value(big_endian(std::span(counter).first(8))),
                  by_value(big_endian(std::span(counter).last(8))), aes_table(device(), decrypt),
                  by_value(keys_[decrypt ? 1 : 0])});
  }

  std::size_t key_bytes_;
  Shape shape_;
  std::array<aes::Keys, 2> keys_;
};

}  // namespace

device::Memory* aes_table(const Device& device, bool decrypt) {
  static const std::array tables{copies_of_table(false), copies_of_table(true)};
  return &device.backend().table(decrypt ? "aes inverse" : "aes",
                                 system::bytes_of(tables[decrypt ? 1 : 0]));
}

std::uint64_t aes_warps(const DeviceInfo& device, const Shape& shape) {
  return std::uint64_t{grid_blocks(device, shape, UINT64_MAX, blocks_a_unit(device))} *
         block_threads(device, shape, block_on_gpu) / 32;
}

Launch aes_launch(const DeviceInfo& device, std::size_t key_bytes, Mode mode, std::uint64_t bytes,
                  const Shape& shape) {
  const std::uint64_t tiles = divide_up(bytes, 16ULL * span_for(device, bytes, shape));
  Launch launch =
      aes_rounds_launch(device, key_bytes, mode, bytes, tiles,
                        deep_pairs(tables_on(device), aes::rounds_for(key_bytes)), shape);
  launch.program.entry = "aes";
  launch.program.files.push_back(embedded::ops_aes_aes);
  return launch;
}

Launch aes_rounds_launch(const DeviceInfo& device, std::size_t key_bytes, Mode mode,
                         std::uint64_t bytes, std::uint64_t jobs, unsigned deep,
                         const Shape& shape) {
  const unsigned rounds = aes::rounds_for(key_bytes);
  const unsigned tables = tables_on(device);
  const auto& sbox =
      mode == Mode::decrypt ? embedded::ops_aes_inverse_sbox : embedded::ops_aes_sbox;
  return {.program = {.files = {sbox, embedded::ops_aes_table_rounds,
                                embedded::ops_aes_sliced_rounds, embedded::ops_aes_rounds},
                      .macros = {{"ROUNDS", rounds},
                                 {"DECRYPT", mode == Mode::decrypt},
                                 {"COUNTER", mode == Mode::ctr},
                                 {"TABLES", tables},
                                 {"SOURCE_COPIES", aes_table_copies},
                                 {"DEEP_PAIRS", deep}},
                      .block = block_threads(device, shape, block_on_gpu),
                      .takes_smaller_blocks = true,
                      .pool_bytes = tables * table_bytes},
          .grid = grid_blocks(device, shape, jobs, blocks_a_unit(device)),
          .cost = cost_of(bytes, rounds, deep, mode)};
}

std::shared_ptr<const Cipher> make_aes_kernel(const Device& device, ConstByteSpan key,
                                              const Shape& shape) {
  return std::make_shared<AesKernel>(device, key, shape);
}

}  // namespace kerngauge::ops
