// Working out a spec's expressions, in doubles.
#pragma once

#include <map>
#include <set>

#include "suites/kernel/spec.hpp"

namespace mu {
class Parser;
}

namespace kerngauge::suites::kernel {

/// The words of a formula that are names, whatever they stand for.
std::set<std::string> names_in(const Formula& formula);

using Variables = std::map<std::string, double>;

/// It compiles each formula once, and serves one thread.
class Calculator {
 public:
  explicit Calculator(Variables given = {});
  Calculator(const Calculator&) = delete;
  Calculator& operator=(const Calculator&) = delete;
  ~Calculator();

  /// A formula sees those that exist when it is first used, and their later values.
  Variables variables;
  /// `name[j]` is then an element, and `name` alone is `name[i]`.
  void add_array(const std::string& name, const Values& values);

  /// These throw InvalidArgument with the formula's place.
  double operator()(const Formula& formula);
  /// A whole number from `least` to `most`.
  std::uint64_t size(const Formula& formula, const char* what, std::uint64_t least,
                     std::uint64_t most);

 private:
  mu::Parser& parser_for(const Formula& formula);

  std::map<std::string, const Values*> arrays_;
  std::map<const Formula*, std::unique_ptr<mu::Parser>> parsers_;
};

/// Why an integer past 2^53 is refused, and what to do.
std::string too_large_for_expressions(const std::string& what);

}  // namespace kerngauge::suites::kernel
