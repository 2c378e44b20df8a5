// The engine for elements that a thread holds. Each element-wise operation is one launch of
// kernels.cl.
#include <bit>
#include <numeric>

#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/matrix/kernel_product.hpp"
#include "ops/gf2n/registers/plan.hpp"
#include "ops/gf2n/xor.hpp"
#include "ops/launching.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// The kernels' parameters. Those that one does not read still need some buffer.
struct Call {
  Entry entry;
  const Buffer& a;
  const Buffer& b;
  const Buffer& out;
  std::uint64_t steps = 0;
  std::uint64_t bits = 0;
};

class RegisterEngine final : public KernelEngine {
 public:
  RegisterEngine(const Device& on, Modulus under, const Tuning& tuning)
      : KernelEngine(on, std::move(under), tuning),
        plan_(device().info(), modulus(), clmul(), tuning.shape),
        matrix_product_(*this, clmul(), tuning.shape) {}

  void add(Array a, Array b, Array out, const Stream& stream) const override {
    if (a.size() == b.size()) return enqueue_xor(a, b, out, stream);
    run({Entry::add, a, b, out}, {}, stream);
  }

  void multiply(Array a, Array b, Array out, const Stream& stream) const override {
    run({Entry::multiply, a, b, out}, {.products = 1}, stream);
  }

  void square(Array a, Array out, const Stream& stream) const override {
    run({Entry::square, a, a, out}, {.squares = 1}, stream);
  }

  void multiply_add(Array a, Array b, Array out, const Stream& stream) const override {
    run({Entry::multiply_add, a, b, out}, {.products = 1}, stream);
  }

  void multiply_matrices(const MatrixProduct& product, const Stream& stream) const override {
    matrix_product_(product, stream);
  }

  // A launch for each word of the exponent, each going on from the last one's result.
  void power(Array a, ConstWordSpan exponent, Array out, const Stream& stream) const override {
    const std::uint64_t top = bit_length(exponent) - 1;
    for (std::uint64_t i = top / 64 + 1; i-- != 0;) {
      const bool first = i == top / 64;
      const std::uint64_t steps = first ? top % 64 : 64;
      const Word bits = first ? exponent[i] ^ Word { 1 } << steps : exponent[i];
      run({Entry::power, a, first ? a : out, out, steps, bits},
          {static_cast<double>(std::popcount(bits)), static_cast<double>(steps)}, stream);
    }
  }

  void chain(Array a, Array b, std::uint32_t steps, Array out,
             const Stream& stream) const override {
    run({Entry::chain, a, b, out, steps}, {static_cast<double>(steps)}, stream);
  }

  void evaluate(Array coefficients, Array points, Array out, const Stream& stream) const override {
    const std::uint64_t steps = count_of(coefficients) - 1;
    run({Entry::evaluate, points, coefficients, out, steps}, {static_cast<double>(steps)}, stream);
  }

  void dot(Array a, Array b, Array out, const Stream& stream) const override {
    const Launch launch = plan_.launch(Entry::dot, count_of(a), {});
    const std::uint64_t sums = plan_.lanes() * launch.grid * launch.program.block;
    scratch_.lend(sums * modulus().element_bytes(), stream, [&](const Buffer& partial) {
      run({Entry::dot, a, b, partial}, {.products = 1}, stream);
      sum(partial, out, stream);
    });
  }

  [[nodiscard]] std::uint64_t granule() const override {
    return 16 / std::gcd(16, modulus().element_bytes());
  }

 private:
  void invert_by_euclid(Array a, Array out, const Buffer& failed,
                        const Stream& stream) const override {
    run({Entry::invert_euclid, a, a, out}, {}, stream, &failed);
  }

  void invert_by_power(Array a, Array out, const Buffer& failed,
                       const Stream& stream) const override {
    run({Entry::invert_power, a, a, out}, itoh_tsujii_steps(), stream, &failed);
  }

  void invert_in_batches(Array a, Array out, const Buffer& failed,
                         const Stream& stream) const override {
    const double batch = plan_.batch();
    if (batch == 0 && !groups_pay(count_of(a)))
      return Engine::invert_in_batches(a, out, failed, stream);
    if (batch == 0) {
      return scratch_.lend(
          plan_.groups_in(count_of(a)) * modulus().element_bytes(), stream,
          [&](const Buffer& room) { invert_in_groups(a, out, room, failed, stream); });
    }
    const Steps shared = itoh_tsujii_steps();
    run({Entry::invert_batch, a, a, out},
        {(shared.products + 3 * (batch - 1)) / batch, shared.squares / batch}, stream, &failed);
  }

  [[nodiscard]] bool groups_pay(std::uint64_t count) const {
    return plan_.group() != 0 && count > few() && 3 * plan_.groups_in(count) <= count;
  }

  /// `room` takes the inverses of the groups' products. Until the last launch `out` is free, so it
  /// holds the products themselves and the room for their own groups.
  // NOLINTNEXTLINE(misc-no-recursion): each level has at most a third of the elements.
  void invert_in_groups(Array a, Array out, Array room, const Buffer& failed,
                        const Stream& stream) const {
    if (!groups_pay(count_of(a))) return Engine::invert_in_batches(a, out, failed, stream);
    const std::uint64_t groups = plan_.groups_in(count_of(a));
    const Buffer products = part(out, 0, groups);
    const Buffer inverses = part(room, 0, groups);
    const double size = plan_.group();
    run({Entry::group_products, a, a, products}, {(size - 1) / size}, stream);
    invert_in_groups(products, inverses, part(out, round_up(groups, granule()), groups), failed,
                     stream);
    run({Entry::group_inverses, a, inverses, out}, {(3 * size - 4) / size}, stream);
  }

  void invert_few(Array a, Array out, const Buffer& failed, const Stream& stream) const override {
    invert(modulus().known_irreducible() ? InverseMethod::power : InverseMethod::euclid, a, out,
           failed, stream);
  }

  /// A warp for each of a GPU's schedulers.
  [[nodiscard]] std::uint64_t few() const override {
    const DeviceInfo& info = device().info();
    return plan_.lanes() * info.compute_units * (info.is_gpu ? 128 : 4);
  }

  [[nodiscard]] Steps itoh_tsujii_steps() const {
    const std::uint64_t ones = modulus().degree() - 1;
    return {static_cast<double>(std::bit_width(ones) + std::popcount(ones) - 2),
            static_cast<double>(ones)};
  }

  void run(const Call& call, const Steps& steps, const Stream& stream,
           const Buffer* failed = nullptr) const {
    const std::uint64_t count = count_of(call.a);
    const std::uint32_t single = count_of(call.b) == count ? 0 : 1;
    enqueue(stream, plan_.launch(call.entry, count, steps), call.a, call.b, call.out,
            (failed != nullptr ? *failed : call.out).region().memory, count, single, call.steps,
            call.bits, plan_.constants());
  }

  RegisterPlan plan_;
  KernelMatrixProduct matrix_product_;
  mutable Scratch scratch_;
};

}  // namespace

std::shared_ptr<const Engine> make_register_engine(const Device& device, Modulus modulus,
                                                   const Tuning& tuning) {
  return std::make_shared<RegisterEngine>(device, std::move(modulus), tuning);
}

}  // namespace kerngauge::ops::gf2n
