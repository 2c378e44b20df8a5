// What many outcomes add up to.
#pragma once

#include <span>

#include "suites/math/judge.hpp"

namespace kerngauge::suites::math {

struct Worst {
  double size = -1;
  Call call;

  explicit operator bool() const { return size >= 0; }
  void take(const Worst& other) {
    if (other.size > size) *this = other;
  }
};

struct Tally {
  Worst ulp, absolute;  ///< Among those that were measured.
  Worst offence;        ///< By ULP, among those over the bound.
  double ulp_sum = 0;
  std::uint64_t inputs = 0, measured = 0, correctly_rounded = 0, flushed = 0, lost = 0;
  std::uint64_t unbounded = 0, over_bound = 0;

  void add(const Call& call, const Outcome& outcome);
  void add(const Tally& other);
};

/// Works across threads.
std::vector<Outcome> outcomes_of(const Judge& judge, std::span<const Call> calls);

/// Everything that MPFR has ruled on for one row.
class Findings {
 public:
  explicit Findings(const Judge& judge);

  /// Gives the tally of these calls alone.
  Tally add(std::span<const Call> calls);

  [[nodiscard]] const Judge& judge() const { return judge_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// The worst ULP for each biased exponent of the first argument.
  [[nodiscard]] const std::vector<std::optional<double>>& by_binade() const { return by_binade_; }
  /// The first few arguments that were over the bound.
  [[nodiscard]] const std::vector<Call>& offenders() const { return offenders_; }

 private:
  Judge judge_;
  Tally tally_;
  std::vector<std::optional<double>> by_binade_;
  std::vector<Call> offenders_;
};

}  // namespace kerngauge::suites::math
