// What a spec comes to under one value of each axis.
#pragma once

#include "device/program.hpp"
#include "suites/kernel/calculator.hpp"

namespace kerngauge::suites::kernel {

struct Launch {
  device::Program program;
  device::Geometry geometry;
};

struct Configuration {
  Variables variables;  ///< The axes and the scalars.
  Launch launch;
  std::optional<Launch> reference;
  std::vector<Values> scalars;        ///< One for each argument; an array's is empty.
  std::vector<std::uint64_t> counts;  ///< Likewise; a scalar's is 0.
  std::optional<double> bytes, ops, items;
};

/// Both throw InvalidArgument with the place of a formula that fails.
class Configurer {
 public:
  explicit Configurer(const Spec& spec) : spec_(spec) {}

  /// Whether `where` lets it be tried.
  bool admits(const results::Params& params);
  Configuration configure(const results::Params& params);

 private:
  void set_axes(const results::Params& params);
  Values scalar_of(const Argument& argument, const results::Params& params);
  Launch launch_of(const Call& call, const results::Params& params);

  const Spec& spec_;
  Calculator calculator_;
  Calculator of_axes_;  ///< For `where`, which keeps scalars from being worked out in vain.
};

std::string text_of(const results::Value& value);
/// Of "true" or "false", in any letter case.
std::optional<bool> truth_in(std::string_view word);

}  // namespace kerngauge::suites::kernel
