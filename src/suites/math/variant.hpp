// One way to compute a function on a device: what its kernels call, and the rules that it is held
// to.
#pragma once

#include "device/program.hpp"
#include "suites/math/calls_simd.hpp"
#include "suites/math/judge.hpp"

namespace kerngauge::suites::math {

inline const std::vector<std::string> variant_names{"precise", "fast", "native", "half", "sleef"};

struct Variant {
  const Function* function;
  Format format;
  unsigned width = 1;
  std::string callee;
  std::vector<std::string> options;
  Rules rules;
  unsigned special_functions = 0;  ///< Instructions of that unit in each call, where it is known.
  std::optional<Callee> native;    ///< On `cpu`, which calls this and runs no kernel.
  std::optional<std::string> note;

  [[nodiscard]] Judge judge() const { return {function, format, rules}; }
  /// The same loop with no function in it.
  [[nodiscard]] Variant emptied() const;
  /// A kernel over call.cl.
  [[nodiscard]] device::Program program(const char* entry, const device::KernelFile& file,
                                        unsigned block) const;
};

/// Throws Unsupported if the device has no such variant.
Variant variant_of(const Function& function, const Format& format, const std::string& name,
                   unsigned width, const DeviceInfo& device);

/// Of `variant_names`, those that the device has.
std::vector<std::string> variants_on(const DeviceInfo& device, const Function& function,
                                     const Format& format);

}  // namespace kerngauge::suites::math
