// The host's side of chains.cl: its launch, and the same chains step by step as the reference.
#pragma once

#include "measure/workload.hpp"
#include "ops/shape.hpp"

namespace kerngauge::suites {

enum class Type : std::uint8_t { f16, f32, f64, i32 };
enum class Arithmetic : std::uint8_t { add, mul, fma };

struct Chains {
  Type type;
  Arithmetic arithmetic;
  std::uint64_t chunks;
  unsigned chunks_a_thread;
  unsigned steps;  ///< In each of the iterations.
  std::uint32_t iterations;
  bool zeros = false;
  ops::Shape shape;
};

/// What a thread loads at once: a pair, or two.
std::uint64_t chunk_bytes(const DeviceInfo& device, Type type);

/// Throws Unsupported if the device lacks the type.
measure::Work chains_work(const DeviceInfo& device, const Chains& chains);

std::unique_ptr<measure::Workload> prepare_chains(const Device& device, const Chains& chains,
                                                  std::uint64_t seed);

}  // namespace kerngauge::suites
