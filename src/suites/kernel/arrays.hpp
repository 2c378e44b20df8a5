// A configuration's arrays on the device, each between guard zones.
#pragma once

#include "device/backend.hpp"
#include "measure/guarded_buffer.hpp"
#include "results/results.hpp"
#include "suites/kernel/contents.hpp"

namespace kerngauge::suites::kernel {

/// Configurations that differ only in other axes than `data_axes` can share them.
class Arrays {
 public:
  /// Throws OutOfMemory if the host or the device has no room.
  Arrays(const Device& device, const Spec& spec, const Configuration& configuration,
         std::uint64_t seed);

  /// For the reference kernel, each output is an array of its own.
  [[nodiscard]] device::OwnArguments arguments(const Configuration& configuration,
                                               bool for_reference) const;

  /// Puts back what the kernel both reads and writes.
  void restore(const Stream& stream) const;
  /// Fills with junk what it only writes.
  void spoil(const Stream& stream) const;
  [[nodiscard]] bool needs_restoring() const;

  /// Readies the reference kernel's arrays; and after its launch, takes them for the expected
  /// values.
  void prepare_reference(const Stream& stream) const;
  /// Throws InvalidArgument at `place` if its first launch was itself at fault.
  void take_reference(const Place& place);

  /// Adds each output that has expected values.
  void compare_outputs(results::Check& check);
  /// What was written outside the outputs, in words. It adds the bytes to the check.
  std::vector<std::string> trespasses(results::Check& check);

 private:
  struct Array {
    const Argument& argument;
    measure::GuardedBuffer buffer;
    std::optional<Values> filled;
    std::optional<Buffer> pristine;
    std::optional<Values> expected;
    std::optional<measure::GuardedBuffer> of_reference;
    std::optional<Values> reference_fill;
    Values got;
  };

  bool has_reference_ = false;
  std::vector<std::unique_ptr<Array>> arrays_;  ///< Null for a scalar.
};

}  // namespace kerngauge::suites::kernel
