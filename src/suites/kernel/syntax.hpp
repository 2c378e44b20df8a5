// The text of a spec's expressions: its words, and what muparser must be told in another way.
#pragma once

#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

/// The words of a formula that are names, whatever they stand for.
Names names_in(const Formula& formula);

/// The function that a chain of comparisons becomes. Between its operands stand the places of the
/// signs in `comparisons`.
inline constexpr const char* chain_function = "_chain";
inline constexpr std::array<std::string_view, 6> comparisons{"<", "<=", ">", ">=", "==", "!="};

/// The formula as muparser takes it, where the array `x` is the function `_x_at`. Throws
/// InvalidArgument with the formula's place.
std::string translated(const Formula& formula, const Names& arrays);

/// A call such as `sum(x * y)`, which runs over whole arrays.
struct Total {
  enum class Kind : std::uint8_t { sum, mean, min, max };

  Kind kind;
  Formula term;
  Names arrays;          ///< Those of which the term takes element `i`. There is at least one.
  std::string variable;  ///< Stands for the total in later terms and in the rest.
};

/// Inner totals come before outer ones. The formula is what is left, with variables in their place.
std::pair<std::vector<Total>, Formula> totals_in(const Formula& formula, const Names& arrays);

}  // namespace kerngauge::suites::kernel
