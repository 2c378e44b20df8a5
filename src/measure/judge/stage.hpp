// The arrays that a judged kernel and its reference are launched on, each between guard zones.
#pragma once

#include "measure/guarded_buffer.hpp"
#include "measure/judge/subject.hpp"
#include "system/sizes.hpp"

namespace kerngauge::measure {

/// The values that arrays hold before a launch. Each list has one place for each operand.
struct Starts {
  unsigned set = 0;
  std::vector<std::optional<Store>> of_kernel;
  std::vector<std::optional<Store>> of_reference;  ///< For outputs, in the reference's type.
};

/// Small problems get more input sets, because each has fewer values to show a mistake.
constexpr unsigned wanted_sets(std::uint64_t bytes_of_each) {
  return bytes_of_each <= 4 * MiB ? 8 : 4;
}

/// The arrays keep their addresses, so a kernel cannot tell one input set from another by those.
class Stage {
 public:
  /// What the reference's outputs hold before its launch. It is no poison of the kernel's, so an
  /// element that neither writes is wrong.
  static constexpr std::uint8_t reference_junk = 0x7b;

  Stage(const Stream& stream, std::vector<Operand> operands, std::uint64_t seed);

  /// What such a stage takes of the device's memory.
  static std::uint64_t bytes_for(std::span<const Operand> operands);

  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] const Inspector& inspector() const { return inspector_; }
  [[nodiscard]] std::span<const Operand> operands() const { return operands_; }
  /// The reference has outputs of its own, and shares the other arrays.
  [[nodiscard]] Store array(std::size_t operand, bool of_reference = false) const;

  /// Puts the inputs in place, and poisons all else that a launch can read.
  void reset(const Starts& starts);
  /// The same for the reference. The kernel's outputs stay as they are.
  void reset_for_reference(const Starts& starts);
  /// Puts back only the arrays that a launch both reads and writes.
  void restore(const Starts& starts) const;
  /// Brings the kernel's arrays into the cache, where a reset has left the copies' sources.
  void warm() const;

  /// Sorts each output of the kernel or of the reference whose order does not matter.
  void sort_unordered(bool of_reference) const;

  /// What was written into guard zones, or into inputs since they were reset to `starts`.
  [[nodiscard]] std::vector<Trespass> trespasses(const Starts& starts) const;

 private:
  struct Array {
    GuardedBuffer buffer;
    Buffer pattern;
  };

  [[nodiscard]] Array guarded(std::uint64_t bytes, std::uint64_t seed,
                              std::optional<Element> nan_type) const;
  void prepare(const Starts& starts, bool with_outputs);

  Stream stream_;
  Inspector inspector_;
  std::vector<Operand> operands_;
  std::vector<Array> of_kernel_;
  std::vector<std::optional<Array>> of_reference_;
  std::optional<unsigned> loaded_set_;
  std::uint64_t resets_ = 0;
};

}  // namespace kerngauge::measure
