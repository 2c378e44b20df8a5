// The host's side of chains.cl and chains_simd.cpp: the launch, and the same chains step by step as
// the reference.
#pragma once

#include "measure/workload.hpp"
#include "ops/shape.hpp"
#include "suites/arith/arithmetic.hpp"

namespace kerngauge::suites {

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
