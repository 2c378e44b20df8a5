#include "suites/math/inputs.hpp"

#include <algorithm>
#include <numbers>
#include <random>

#include "measure/random_data.hpp"
#include "suites/math/exact.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::math {
namespace {

/// Two for each input.
std::vector<Arguments> random_words(std::uint64_t seed, std::uint64_t first, std::size_t count) {
  std::vector<Arguments> words(count);
  measure::random_fill(seed, measure::Use::input, first * sizeof(Arguments),
                       system::writable_bytes_of(words));
  return words;
}

/// The member that lies the fraction word / 2^64 of the way through.
Bits by_pattern(const Format& format, const Interval& interval, std::uint64_t word) {
  __extension__ using Wide = unsigned __int128;
  return format.at_rank(interval.first +
                        static_cast<Bits>((Wide{interval.last - interval.first} + 1) * word >> 64));
}

Bits as_timed(const Format& format, const Interval& interval, std::uint64_t word) {
  const double low = format.value(format.at_rank(interval.first));
  const double high = format.value(format.at_rank(interval.last));
  if (low > 0 || high < 0 || high - low > 0x1p32) return by_pattern(format, interval, word);
  const auto value =
      static_cast<double>(low + (high - low) * std::ldexp(static_cast<long double>(word), -64));
  return format.at_rank(std::clamp(format.rank(format.bits(value)), interval.first, interval.last));
}

/// Each with both signs, and with `reach` neighbours on each side.
std::vector<Bits> around(const Format& format, const std::vector<double>& values, Bits reach) {
  std::vector<Bits> all;
  for (const double value : values) {
    for (const double centre : {value, -value}) {
      for (Bits step = 0; step <= 2 * reach; ++step)
        all.push_back(format.at_rank(format.rank(format.bits(centre)) - reach + step));
    }
  }
  return all;
}

/// Where a result overflows, turns denormal, and vanishes.
std::vector<double> edges(const Format& format) {
  return {format.largest(), format.least_normal(), format.least_denormal()};
}

std::vector<Bits> hard_numbers(const Function& function, const Format& format) {
  std::vector<double> wide{0, 0.5, 1, 2};
  for (const double edge : edges(format)) {
    const double ln2 = std::numbers::ln2;
    for (const double logarithm : {std::log(edge) - ln2, std::log(edge), std::log(edge) + ln2})
      wide.insert(wide.end(), {logarithm, logarithm / ln2, logarithm / std::numbers::ln10});
    wide.insert(wide.end(), {edge, 1 / edge});
  }
  std::vector<double> narrow;
  for (int k = 1; k <= format.fraction_bits + 2; ++k) {
    const double small = std::ldexp(1, -k);
    narrow.insert(narrow.end(), {small, 1 / small, 1 - small, 1 + small, 1.0 * k});
  }
  if (function.regimes.family == Family::periodic) {
    for (int k = 1; k <= 256; ++k) narrow.push_back(k * std::numbers::pi / 4);
    std::ranges::copy(hardest_angles(format), std::back_inserter(narrow));
  }
  std::vector<Bits> all = around(format, wide, 16);
  std::ranges::copy(around(format, narrow, 1), std::back_inserter(all));
  return all;
}

/// For each first argument of `sample`, second ones that put the result at an edge or near 1.
void add_hard_pairs(const Inputs& inputs, std::vector<Arguments>& all) {
  const Format& format = inputs.format;
  const bool power = inputs.function->regimes.family == Family::power;
  std::vector<Bits> firsts = around(format, {1}, 8);
  for (const Arguments& drawn : inputs.sample(0, 64)) firsts.push_back(drawn[0]);
  for (const Bits first : firsts) {
    const double x = std::abs(format.value(first));
    std::vector<double> seconds{0.5, 1, 2, 3, x};
    for (const double edge : edges(format))
      seconds.push_back(power ? std::log(edge) / std::log(x) : x / edge);
    for (const Bits second : around(format, seconds, 1)) all.push_back({first, second});
  }
}

}  // namespace

std::vector<Arguments> Inputs::members(std::uint64_t first, std::size_t count) const {
  const auto& [x, y] = range.judged;
  const Bits seconds = y.last - y.first + 1;
  std::vector<Arguments> all;
  for (std::uint64_t i = first; i < first + count; ++i)
    all.push_back({format.at_rank(x.first + i / seconds), format.at_rank(y.first + i % seconds)});
  return all;
}

std::vector<Arguments> Inputs::sample(std::uint64_t first, std::size_t count) const {
  std::vector parts{range.timed};
  for (const NamedRange& named : function->regimes.named) {
    auto part = range_of(*function, format, named.text).timed;
    for (const std::size_t a : {0, 1}) {
      part[a] = {std::max(part[a].first, range.judged[a].first),
                 std::min(part[a].last, range.judged[a].last)};
    }
    if (part[0].first <= part[0].last && part[1].first <= part[1].last) parts.push_back(part);
  }
  std::vector<Arguments> all = random_words(seed, first, count);
  for (std::uint64_t i = first; Arguments & arguments : all) {
    for (const std::size_t a : {0, 1}) {
      arguments[a] = i % 2 == 0 ? by_pattern(format, range.judged[a], arguments[a])
                                : as_timed(format, parts[i / 2 % parts.size()][a], arguments[a]);
    }
    ++i;
  }
  return all;
}

std::vector<Arguments> Inputs::hard() const {
  std::vector<Arguments> all = special();
  const auto& [x, y] = range.judged;
  for (const Bits first : {x.first, x.last}) {
    for (const Bits second : {y.first, y.last})
      all.push_back({format.at_rank(first), format.at_rank(second)});
  }
  if (function->arity() == 2) {
    add_hard_pairs(*this, all);
  } else {
    for (const Bits bits : hard_numbers(*function, format)) all.push_back({bits, 0});
  }
  std::erase_if(all, [&](const Arguments& arguments) { return !range.holds(format, arguments); });
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

std::vector<Arguments> Inputs::special() const {
  const std::vector<Bits> specials = around(format,
                                            {0, infinity, std::nan(""), format.least_denormal(),
                                             format.least_normal() - format.least_denormal()},
                                            0);
  std::vector<Arguments> all;
  for (const Bits special : specials) {
    if (function->arity() == 1) {
      all.push_back({special, 0});
      continue;
    }
    for (const Bits other : specials) all.push_back({special, other});
    for (const Bits other : around(format, {0.5, 1, 2, 3}, 0))
      all.insert(all.end(), {{special, other}, {other, special}});
  }
  return all;
}

std::vector<Arguments> Inputs::timed(std::size_t count) const {
  // One from each of `count` equal parts, so that a rare slow path has its true share.
  std::vector<Arguments> all = random_words(seed, 0, count);
  const std::uint64_t part = ~std::uint64_t{0} / count;
  std::mt19937_64 shuffler(seed);
  for (const std::size_t a : {0, 1}) {
    for (std::size_t i = 0; i < count; ++i)
      all[i][a] = as_timed(format, range.timed[a], i * part + all[i][a] % part);
    std::ranges::shuffle(all, shuffler);
  }
  return all;
}

}  // namespace kerngauge::suites::math
