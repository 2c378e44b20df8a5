#include "suites/cycles/native_chains.hpp"

#include "device/cpu/isa.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::cycles {
namespace {

#ifdef __x86_64__
[[gnu::target("fma")]]
#endif
float fused_chain(float x, float a, float b, std::uint32_t steps) {
  for (; steps != 0; --steps) x = __builtin_fmaf(x, a, b);
  return x;
}

}  // namespace

bool has_fused_multiply_add() { return device::cpu::isa().level >= device::cpu::Level::avx2; }

// A processor runs the loop's own instructions beside the chain, so they need no unrolling.
void run_native_chain(Instruction instruction, ConstByteSpan in, ByteSpan out,
                      std::uint32_t steps) {
  auto [x, a, b] = system::value_at<std::array<float, 3>>(in.data());
  if (instruction == Instruction::ffma) {
    x = fused_chain(x, a, b, steps);
  } else if (instruction == Instruction::fadd) {
    for (; steps != 0; steps -= 2) x = x + a + b;
  } else {
    for (; steps != 0; steps -= 2) x = x * a * b;
  }
  std::memcpy(out.data(), &x, sizeof x);
}

}  // namespace kerngauge::suites::cycles
