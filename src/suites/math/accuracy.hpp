// A row's survey of a function's error, and its record.
#pragma once

#include "measure/workload.hpp"
#include "suites/math/evaluator.hpp"
#include "suites/math/inputs.hpp"
#include "suites/math/tally.hpp"

namespace kerngauge::suites::math {

struct Coverage {
  static constexpr std::uint64_t most_samples = std::uint64_t{1} << 32;

  enum class Method : std::uint8_t {
    sample,   ///< With the hard inputs.
    members,  ///< All of a small range, by MPFR.
    sweep     ///< All of it through a filter, and a sample too.
  };

  /// `samples` is empty for all inputs. Throws Unsupported if those are too many.
  Coverage(const Inputs& inputs, std::optional<std::uint64_t> samples);

  Method method;
  std::uint64_t count;  ///< Of the samples or the members.
};

struct Survey {
  results::Accuracy accuracy;
  results::Check check;
  std::optional<std::string> fault;
  std::vector<std::string> warnings;
};

/// The steps of the timed loop's replay count for the verdict and the worst cases too.
Survey survey(const Evaluator& evaluator, const Inputs& inputs, const Coverage& coverage,
              std::span<const Call> replayed, const measure::Progress& progress);

}  // namespace kerngauge::suites::math
