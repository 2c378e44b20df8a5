// The arrays of a judged computation, as they are declared.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/judge/tally.hpp"

namespace kerngauge::measure {

/// The default asks for the answer rounded to the output's type, and nothing else.
struct Tolerance {
  Bounds bounds{};
  /// rule.hpp then derives the bounds of a floating-point output. An integer stays exact.
  bool is_auto = false;
};

struct Operand {
  enum class Role : std::uint8_t { input, output, scratch };

  std::string name;
  Element type;
  std::uint64_t count = 0;
  Role role = Role::input;
  bool is_filled = false;  ///< It has values before a launch. Any other array is poisoned.
  bool varies = false;     ///< Those values differ between input sets.

  // The rest are of outputs.
  /// Set where the answer is given with the inputs. Otherwise the reference writes it, if any does.
  std::optional<Element> given_type;
  std::optional<Element> reference_type;  ///< Set where a reference writes this output.
  bool answer_is_constant = false;        ///< The user wrote it as one number.
  bool is_unordered = false;  ///< It and its answer are sorted before they are compared.
  Tolerance tolerance;
  std::vector<std::uint64_t> shape;  ///< Empty where it is only a row of elements.

  [[nodiscard]] std::uint64_t bytes() const { return count * type.bytes; }
  [[nodiscard]] std::optional<Element> answer_type() const {
    return given_type ? given_type : reference_type;
  }
};

}  // namespace kerngauge::measure
