// The host's side of loop.cl: its arguments, and the replay that its checksums are held against.
#pragma once

#include "measure/guarded_buffer.hpp"
#include "ops/shape.hpp"
#include "results/results.hpp"
#include "suites/math/inputs.hpp"
#include "suites/math/judge.hpp"
#include "suites/math/variant.hpp"

namespace kerngauge::suites::math {

struct LoopPlan {
  static constexpr unsigned steps = 32;

  LoopPlan(const Variant& variant, const DeviceInfo& device, const ops::Shape& shape,
           bool is_latency);

  [[nodiscard]] std::uint64_t threads() const { return std::uint64_t{grid} * block; }
  /// A vector is as many calls as it has lanes, but only one wait.
  [[nodiscard]] double calls() const;
  /// The variant may be another of the same type, arity and width.
  [[nodiscard]] device::Launch launch(const Variant& variant) const;

  bool latency;
  unsigned width, chains, unroll, block, grid;
  std::uint32_t items;   ///< A prime number. Each thread starts at its own, and goes round.
  std::uint32_t visits;  ///< How many items a thread takes.
};

class Loop {
 public:
  Loop(const Device& device, const LoopPlan& plan, const Inputs& inputs);

  [[nodiscard]] const LoopPlan& plan() const { return plan_; }
  void launch(const Variant& variant, const Stream& stream) const;
  void spoil(const Stream& stream) const { sums_.spoil(stream); }
  /// Every step of every item, in the vectors that the kernel forms.
  [[nodiscard]] std::vector<Call> replay(const Variant& variant, const Stream& stream) const;
  /// Holds each thread's checksum against the replay.
  [[nodiscard]] results::Check check(std::span<const Call> replayed, const Stream& stream) const;

 private:
  void enqueue(const Stream& stream, const Variant& variant, const device::Launch& launch,
               const Buffer& out, std::uint32_t visits, std::uint32_t turns, bool is_replay) const;
  [[nodiscard]] std::vector<Bits> device_layout(unsigned arity) const;

  LoopPlan plan_;
  Format format_;
  std::vector<Arguments> starts_, masks_;  ///< By chain, then item, then lane.
  Buffer in_;
  measure::GuardedBuffer sums_;
};

}  // namespace kerngauge::suites::math
