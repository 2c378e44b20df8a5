// Three quarters of the registers each hold a chain, which is enough to fill every pipe.
// Bound by the instruction's pipes.
#include "suites/arith/chains_simd.hpp"

#include <cstring>

#include "device/cpu/highway.hpp"
#include "system/bytes.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "suites/arith/chains_simd.cpp"
#include <hwy/foreach_target.h>

#include "device/cpu/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace kerngauge::suites::native::HWY_NAMESPACE {
namespace {

using namespace device::cpu::HWY_NAMESPACE;

constexpr std::size_t held = vector_registers * 3 / 4;

/// The compiler must then take the value as it is, and cannot merge integer steps.
template <class V>
HWY_INLINE void hide(V& x) {
#if HWY_TARGET == HWY_SCALAR
  if constexpr (std::is_integral_v<decltype(x.raw)>) asm("" : "+r"(x.raw));
#elif HWY_ARCH_X86
  asm("" : "+v"(x.raw));
#else
  asm("" : "+w"(x.raw));
#endif
}

template <Arithmetic Kind, class V>
HWY_INLINE void step(V* x, V a, V b) {
#pragma GCC unroll 24
  for (std::size_t i = 0; i < held; ++i) {
    if constexpr (Kind == Arithmetic::add) {
      x[i] = x[i] + a;
    } else if constexpr (Kind == Arithmetic::mul) {
      x[i] = x[i] * a;
    } else if constexpr (std::is_integral_v<hn::TFromV<V>>) {
      x[i] = x[i] * a + b;
    } else {
      x[i] = hn::MulAdd(x[i], a, b);
    }
    hide(x[i]);
  }
}

template <class T, Arithmetic Kind>
HWY_NOINLINE void run_groups(std::uint64_t steps, T first, T second, const std::uint8_t* in,
                             std::uint8_t* out, std::size_t size) {
  using V = Vector<T>;
  const V a = hn::Set(tag<T>, first);
  const V b = hn::Set(tag<T>, second);
  for (std::size_t at = 0; at < size; at += held * sizeof(V)) {
    V x[held];
    prefetch_ahead(in + at, sizeof x);
    prefetch_ahead(out + at, sizeof x);
#pragma GCC unroll 24
    for (std::size_t i = 0; i < held; ++i) x[i] = load<T>(in + at + i * sizeof(V));
    for (std::uint64_t turns = steps / 2; turns != 0; --turns) {
      step<Kind>(x, a, b);
      step<Kind>(x, Kind == Arithmetic::mul ? b : a, b);
    }
    if (steps % 2 != 0) step<Kind>(x, a, b);
#pragma GCC unroll 24
    for (std::size_t i = 0; i < held; ++i) store(x[i], out + at + i * sizeof(V));
  }
}

template <class T>
void run_of(Arithmetic arithmetic, std::uint64_t steps, ConstByteSpan constants, ConstByteSpan in,
            ByteSpan out) {
  using enum Arithmetic;
  constexpr std::array by_arithmetic{run_groups<T, add>, run_groups<T, mul>, run_groups<T, fma>};
  const auto run = by_arithmetic[static_cast<std::size_t>(arithmetic)];
  const T a = system::value_at<T>(constants.data());
  const T b = system::value_at<T>(&constants[constants.size() / 2]);
  std::array<std::uint8_t, held * sizeof(Vector<T>)> rest{};
  const std::size_t whole = in.size() / rest.size() * rest.size();
  run(steps, a, b, in.data(), out.data(), whole);
  if (whole == in.size()) return;
  std::memcpy(rest.data(), &in[whole], in.size() - whole);
  run(steps, a, b, rest.data(), rest.data(), rest.size());
  std::memcpy(&out[whole], rest.data(), in.size() - whole);
}

}  // namespace

constexpr bool fuses = HWY_NATIVE_FMA != 0;
constexpr std::array by_type{run_of<float>, run_of<double>, run_of<std::uint32_t>};

}  // namespace kerngauge::suites::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kerngauge::suites::native {

bool can_fuse() { return *KG_AT_LEVEL(device::cpu::isa().level, fuses); }

void chains(Type type, Arithmetic arithmetic, std::uint64_t steps, ConstByteSpan constants,
            ConstByteSpan in, ByteSpan out) {
  const auto& by_type = *KG_AT_LEVEL(device::cpu::used(device::cpu::isa().level), by_type);
  const auto run = by_type.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(Type::f32));
  // Whole groups at every level, and some tens of microseconds.
  const std::uint64_t piece =
      std::uint64_t{24} * 64 * std::min<std::uint64_t>(divide_up(4096, steps), 256);
  system::in_parallel(in.size(), piece, [&](std::uint64_t first, std::uint64_t size) {
    run(arithmetic, steps, constants, in.subspan(first, size), out.subspan(first, size));
  });
}

}  // namespace kerngauge::suites::native
#endif
