#include "suites/kernel/agreement.hpp"

#include <cmath>

#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {

bool agrees(const Values& got, const Values& expected, std::uint64_t i,
            const Tolerance& tolerance) {
  const double exact = expected[i];
  const double allowed = std::max(tolerance.absolute, tolerance.relative * std::abs(exact));
  if (!got.type.is_float() && !expected.type.is_float())
    return std::abs(static_cast<double>(got.whole(i) - expected.whole(i))) <= allowed;
  const double value = got[i];
  if (value == (got.type.is_float() ? got.type.rounded(exact) : exact)) return true;
  if (!std::isfinite(value) || !std::isfinite(exact)) return std::isnan(value) && std::isnan(exact);
  const double error = std::abs(value - exact);
  return error <= allowed || (tolerance.ulp > 0 && error <= tolerance.ulp * got.type.gap_at(exact));
}

void compare(const Argument& output, const Values& got, const Values& expected,
             results::Check& check) {
  constexpr std::uint64_t piece = 65536;
  std::vector<std::uint64_t> wrong(divide_up(got.size(), piece));
  system::in_parallel(got.size(), piece, [&](std::uint64_t first, std::uint64_t count) {
    std::uint64_t own = 0;
    for (std::uint64_t i = first; i < first + count; ++i)
      own += agrees(got, expected, i, output.tolerance) ? 0 : 1;
    wrong[first / piece] = own;
  });
  check.checked += got.size();
  for (std::uint64_t part = 0; part < wrong.size(); ++part) {
    check.wrong += wrong[part];
    for (std::uint64_t i = part * piece;
         wrong[part] != 0 && check.mismatches.size() < results::Check::most_mismatches; ++i) {
      if (agrees(got, expected, i, output.tolerance)) continue;
      check.mismatches.push_back(
          {static_cast<std::int64_t>(i), output.name, expected.text(i), got.text(i)});
      --wrong[part];
    }
  }
}

}  // namespace kerngauge::suites::kernel
