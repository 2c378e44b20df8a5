#include "suites/soak/soak_suite.hpp"

namespace kerngauge::suites {

Catalog soak_suite(const Catalog& others) {
  const auto of = [&](const char* name) {
    return arithmetic_soak(*std::ranges::find(others, name, &Benchmark::name));
  };
  // Memory comes last, while it is still hot from the tensor cores.
  return {of("arith/fma-f32"), of("arith/tensor-f16"), memory_soak()};
}

}  // namespace kerngauge::suites
