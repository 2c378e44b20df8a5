#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/long/long_product.hpp"
#include "ops/gf2n/long/rows.cl.hpp"
#include "ops/gf2n/long/team.cl.hpp"
#include "ops/gf2n/product.cl.hpp"

namespace kerngauge::ops::gf2n {
namespace {

constexpr std::uint32_t slice_words = 8;
constexpr unsigned thread_bytes = 2 * 8 * (slice_words + 2);

class TeamProduct final : public LongProduct {
 public:
  TeamProduct(const DeviceInfo& device, std::uint32_t words, unsigned block, bool clmul)
      : words_(words),
        clmul_(clmul),
        digit_(clmul ? 2 : 1),
        program_{.entry = "gf_team_product",
                 .files = {embedded::ops_gf2n_carryless, embedded::ops_gf2n_product,
                           embedded::ops_gf2n_long_rows, embedded::ops_gf2n_long_team},
                 .macros = {{"CLMUL", clmul},
                            {"WORDS", slice_words},
                            {"DIGIT", digit_},
                            {"UNROLLED", device.is_gpu && clmul}},
                 .block = block,
                 .pool_bytes = block * thread_bytes} {}

  [[nodiscard]] std::uint32_t room_words() const override { return 0; }

  void multiply(const Rows& a, const Rows& b, const Rows& out, const Buffer& /*room*/,
                std::uint32_t count, const Stream& stream) const override {
    const std::uint64_t team = divide_up(words_, slice_words);
    const std::uint64_t products = count * team * team * slice_words * (slice_words + digit_) / 2;
    enqueue(stream,
            {program_, grid_for({}, count, program_.block / team),
             word_products(clmul_, static_cast<double>(products))},
            a, b, out, count, words_);
  }

 private:
  std::uint32_t words_;
  bool clmul_;
  unsigned digit_;
  device::Program program_;
};

}  // namespace

std::unique_ptr<LongProduct> make_team_product(const DeviceInfo& device, std::uint32_t bits,
                                               bool clmul) {
  const auto words = static_cast<std::uint32_t>(words_for(bits));
  const auto block = static_cast<unsigned>(
      std::min<std::uint64_t>({128, device.max_block_threads, device.local_bytes / thread_bytes}));
  if (words > block * slice_words) return nullptr;
  return std::make_unique<TeamProduct>(device, words, block, clmul);
}

}  // namespace kerngauge::ops::gf2n
