// What a spec comes to under one value of each axis.
#pragma once

#include "device/program.hpp"
#include "suites/kernel/calculator.hpp"

namespace kerngauge::suites::kernel {

struct Launch {
  const Step* step;
  device::Program program;
  device::Geometry geometry;
};

/// What one argument comes to. An array has only the last two, and any other only the first.
struct Instance {
  Bytes value;  ///< A struct's pointers are null here.
  std::vector<std::uint64_t> shape;
  std::uint64_t count = 0;  ///< Of the array's values. A complex number is two.
};

struct Configuration {
  const Spec* spec;  ///< The variant for these values of the axes.
  results::Params params;
  Variables variables;  ///< The axes, the scalars and the sizes of the arrays.
  std::vector<Launch> launches, reference;
  std::vector<Instance> arguments;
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
  const Spec& spec_;
  const Spec* variant_ = nullptr;
  std::optional<Calculator> calculator_;  ///< For the formulas of that variant.
  Calculator of_axes_;  ///< For `where`, which keeps scalars from being worked out in vain.
};

std::string text_of(const results::Value& value);
/// A negative or a fractional value is kept as a word, and so is one that is written as in C. Gives
/// nothing for any other word.
std::optional<double> number_in(const results::Value& value);
/// Of "true" or "false", in any letter case.
std::optional<bool> truth_in(std::string_view word);

}  // namespace kerngauge::suites::kernel
