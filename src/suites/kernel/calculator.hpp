// Working out a spec's expressions, in doubles.
#pragma once

#include <map>

#include "suites/kernel/syntax.hpp"

namespace mu {
class Parser;
}

namespace kerngauge::suites::kernel {

using Variables = std::map<std::string, double>;
using ArraysByName = std::map<std::string, const Values*>;

Names names_of(const ArraysByName& arrays);

/// It compiles each formula once, and serves one thread.
class Calculator {
 public:
  /// For each array, `name[j]` is an element, and `name` alone is `name[i]`.
  explicit Calculator(Variables given = {}, ArraysByName arrays = {});
  Calculator(const Calculator&) = delete;
  Calculator& operator=(const Calculator&) = delete;
  ~Calculator();

  /// A formula sees those that exist when it is first used, and their later values.
  Variables variables;
  /// Variables that are words for now. A formula that names one is refused.
  std::map<std::string, std::string> words;

  /// These throw InvalidArgument with the formula's place.
  double operator()(const Formula& formula);
  /// A whole number from `least` to `most`.
  std::uint64_t size(const Formula& formula, const char* what, std::uint64_t least,
                     std::uint64_t most);

 private:
  mu::Parser& parser_for(const Formula& formula);

  ArraysByName arrays_;
  std::map<const Formula*, std::unique_ptr<mu::Parser>> parsers_;
};

/// Why an integer past 2^53 is refused, and what to do.
std::string too_large_for_expressions(const std::string& what);

}  // namespace kerngauge::suites::kernel
