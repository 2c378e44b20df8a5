// The shortest formula in two-input gates for each function of three bits, found as it compiles.
//
// A function is its truth table, in which the inputs are 0xf0, 0xcc and 0xaa.
#pragma once

#include <array>
#include <cstdint>

namespace kerngauge::device::cpu {

struct Formula {
  enum class Gate : std::uint8_t { none, both, either, differ, only_right };

  Gate gate = Gate::none;  ///< None for an input, and for all ones.
  std::uint8_t left = 0;
  std::uint8_t right = 0;
};

class FormulaSearch {
 public:
  constexpr FormulaSearch() {
    for (const std::uint8_t given : {0xf0, 0xcc, 0xaa, 0xff}) keep(given, {});
    for (unsigned gates = 1; count_ < 256; ++gates) {
      first_with_[gates] = count_;
      for (unsigned left = 0; left < gates; ++left) join(left, gates - 1 - left);
    }
  }

  std::array<Formula, 256> formulas{};

 private:
  /// Tries every gate on the functions that take these numbers of gates.
  constexpr void join(unsigned left_gates, unsigned right_gates) {
    using enum Formula::Gate;
    for (unsigned i = first_with_[left_gates]; i < first_with_[left_gates + 1]; ++i) {
      for (unsigned j = first_with_[right_gates]; j < first_with_[right_gates + 1]; ++j) {
        const std::uint8_t a = found_[i];
        const std::uint8_t b = found_[j];
        keep(a ^ b, {differ, a, b});
        keep(a & b, {both, a, b});
        keep(a | b, {either, a, b});
        keep(~a & b, {only_right, a, b});
      }
    }
  }

  constexpr void keep(std::uint8_t table, const Formula& formula) {
    if (known_[table]) return;
    known_[table] = true;
    formulas[table] = formula;
    found_[count_++] = table;
  }

  // Plain arrays, because compilers limit the steps of a constant expression.
  bool known_[256]{};
  std::uint8_t found_[256]{};  ///< By rising number of gates.
  unsigned first_with_[8]{};
  unsigned count_ = 0;
};

inline constexpr std::array<Formula, 256> formulas = FormulaSearch().formulas;

}  // namespace kerngauge::device::cpu
