#include "suites/math/calls_simd.hpp"

#include <cstring>

#include "device/cpu/highway.hpp"
#include "system/threads.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "suites/math/calls_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace kerngauge::suites::math::HWY_NAMESPACE {
namespace {

using namespace device::cpu::HWY_NAMESPACE;

template <class Real>
struct Calls {
  using Bits = hwy::MakeUnsigned<Real>;
  using Lanes = Vector<Bits>;
  using Reals = Vector<Real>;
  using Raw = decltype(Reals().raw);  ///< As the libraries take it.
  static constexpr auto d = tag<Bits>;
  static constexpr std::size_t width = lanes_of<Bits>;

  static HWY_INLINE Raw raw(Lanes x) { return hn::BitCast(tag<Real>, x).raw; }
  static HWY_INLINE Lanes lanes(Raw x) { return hn::BitCast(d, Reals{x}); }

  static Raw nothing(Raw x) { return x; }
  static Raw nothing_of_two(Raw x, Raw y) { return raw(lanes(x) + lanes(y)); }
  static Raw divide(Raw x, Raw y) { return (Reals{x} / Reals{y}).raw; }
  static Raw reciprocal(Raw x) { return divide(hn::Set(tag<Real>, 1).raw, x); }
  static Raw rsqrt(Raw x) { return reciprocal(hn::Sqrt(Reals{x}).raw); }

  static void* own(std::string_view name, unsigned arity) {
    if (name == "nothing")
      return arity == 1 ? reinterpret_cast<void*>(nothing)
                        : reinterpret_cast<void*>(nothing_of_two);
    if (name == "divide") return reinterpret_cast<void*>(divide);
    if (name == "reciprocal") return reinterpret_cast<void*>(reciprocal);
    return name == "rsqrt" ? reinterpret_cast<void*>(rsqrt) : nullptr;
  }

  template <unsigned Arity>
  static HWY_INLINE Lanes call(void* address, const Lanes* x) {
    if constexpr (Arity == 1) return lanes(reinterpret_cast<Raw (*)(Raw)>(address)(raw(x[0])));
    return lanes(reinterpret_cast<Raw (*)(Raw, Raw)>(address)(raw(x[0]), raw(x[Arity - 1])));
  }

  template <unsigned Arity, bool Latency>
  static void loop(void* address, const NativeLoop& plan, std::uint64_t thread) {
    const auto stride = static_cast<Bits>(plan.stride);
    Lanes sum = hn::Zero(d);
    Lanes last = hn::Zero(d);
    for (std::uint64_t visit = 0; visit < plan.visits; ++visit) {
      const std::uint8_t* const item = plan.in + (thread + visit) % plan.items * sizeof(Lanes);
      Lanes starts[Arity];
      Lanes masks[Arity];
      for (std::size_t a = 0; a < Arity; ++a) {
        starts[a] = load<Bits>(item + 2 * a * plan.items * sizeof(Lanes));
        masks[a] = load<Bits>(item + (2 * a + 1) * plan.items * sizeof(Lanes));
      }
      last = hn::Zero(d);
      Bits noise = 0;
      for (std::uint32_t left = plan.turns; left != 0; --left) {
        noise += stride;
        const Lanes changes = Latency ? last ^ hn::Set(d, noise) : hn::Set(d, noise);
        Lanes x[Arity];
        for (std::size_t a = 0; a < Arity; ++a) x[a] = starts[a] ^ (changes & masks[a]);
        last = call<Arity>(address, x);
        sum += last;
      }
    }
    if (!plan.is_replay) {
      const Bits total = hn::GetLane(last) + hn::GetLane(hn::SumOfLanes(d, sum));
      std::memcpy(plan.out + thread * sizeof total, &total, sizeof total);
    } else if (thread < plan.items) {
      store(last, plan.out + thread * sizeof(Lanes));
    }
  }

  static void any_loop(const Callee& callee, const NativeLoop& plan, std::uint64_t thread) {
    constexpr std::array loops{loop<1, false>, loop<1, true>, loop<2, false>, loop<2, true>};
    loops[2 * (callee.arity - 1) + (plan.latency ? 1 : 0)](callee.address, plan, thread);
  }

  /// All the rows of one vector of columns.
  static void evaluate(const Callee& callee, ConstByteSpan starts, ByteSpan results,
                       std::size_t column, std::uint32_t row_bits) {
    const std::uint8_t* const first = &starts[column * sizeof(Bits)];
    Lanes x[2]{load<Bits>(first), load<Bits>(first + (callee.arity - 1) * starts.size() / 2)};
    for (std::size_t row = 0; row < std::size_t{1} << row_bits; ++row, x[0] += hn::Set(d, 1)) {
      Bits found[width];
      hn::StoreU(callee.arity == 1 ? call<1>(callee.address, x) : call<2>(callee.address, x), d,
                 found);
      for (std::size_t lane = 0; lane < width; ++lane)
        std::memcpy(&results[(((column + lane) << row_bits) + row) * sizeof(Bits)], &found[lane],
                    sizeof(Bits));
    }
  }

  static constexpr Twins twins{width, own, any_loop, evaluate};
};

}  // namespace

constexpr std::array twins{Calls<float>::twins, Calls<double>::twins};

}  // namespace kerngauge::suites::math::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::suites::math {
namespace {

const Twins& twins_of(const Callee& callee) {
  return (*KG_AT_LEVEL(callee.level, twins))[callee.bytes / 8];
}

}  // namespace

unsigned Callee::width() const { return twins_of(*this).width; }
void* Callee::own(std::string_view name) const { return twins_of(*this).own(name, arity); }

void loop_natively(const Callee& callee, const NativeLoop& loop, std::uint64_t threads) {
  if (callee.in_libm) {
    device::cpu::used(device::cpu::Means::libm);
  } else {
    device::cpu::used(callee.level);
  }
  system::in_parallel(threads, loop.is_replay ? threads : 4,
                      [&](std::uint64_t first, std::uint64_t count) {
                        for (std::uint64_t i = first; i < first + count; ++i)
                          twins_of(callee).loop(callee, loop, i);
                      });
}

void evaluate_natively(const Callee& callee, ConstByteSpan starts, ByteSpan results,
                       std::uint32_t columns, std::uint32_t row_bits) {
  const Twins& twins = twins_of(callee);
  system::in_parallel(columns / twins.width, std::max(4096U >> row_bits, 1U),
                      [&](std::uint64_t first, std::uint64_t count) {
                        for (std::uint64_t i = first; i < first + count; ++i)
                          twins.evaluate(callee, starts, results, i * twins.width, row_bits);
                      });
}

}  // namespace kerngauge::suites::math
#endif
