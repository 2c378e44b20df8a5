// Short ways to declare axes and sweeps.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <kerngauge/error.hpp>

#include "suites/benchmark.hpp"
#include "system/quantities.hpp"
#include "system/sizes.hpp"

namespace kerngauge::suites {

inline auto always(const Value& value) {
  return [=](const DeviceInfo&, const Params&) { return value; };
}

/// The first word is the default.
inline Axis one_of(const char* name, std::vector<std::string> words, On on = On::any) {
  const Value first = words[0];
  return {.name = name, .words = std::move(words), .on = on, .fallback = always(first)};
}

/// It takes whatever a cipher does, so that one --set serves every suite.
inline Axis bytes_axis(std::uint64_t step,
                       const std::function<std::uint64_t(const DeviceInfo&)>& size) {
  return {.name = "bytes",
          .least = step,
          .most = 16 * TiB,
          .step = step,
          .fallback = [=](const DeviceInfo& device, const Params&) { return size(device); }};
}

/// Its values are the powers of two from `least` to `most`.
inline Axis power_of_two_axis(const char* name, std::uint64_t least, std::uint64_t most,
                              decltype(Axis::fallback) fallback) {
  return {.name = name,
          .fallback = std::move(fallback),
          .read = [=](const std::string& text) -> Value {
            const std::string rule = fmt::format("a power of two from {} to {}", least, most);
            std::uint64_t value = 0;
            try {
              value = system::parse_size(text);
            } catch (const InvalidArgument&) {
              throw InvalidArgument(rule);
            }
            if (std::has_single_bit(value) && value >= least && value <= most) return value;
            throw InvalidArgument(rule);
          },
          .form = "2^N"};
}

/// The value of an axis that has no `fallback`.
inline std::uint64_t number_or(const Params& params, const char* axis, std::uint64_t usual) {
  return results::find(params, axis) != nullptr ? results::number(params, axis) : usual;
}

/// The energy suite adds this param to ask for a benchmark's loop without its operation. It is no
/// axis, so no user can set it.
inline constexpr const char* loop_alone_param = "loop-alone";
inline bool is_loop_alone(const Params& params) {
  return results::find(params, loop_alone_param) != nullptr;
}

/// Adds a row for each value, with these other params.
inline void vary(std::vector<Params>& rows, const char* axis,
                 std::initializer_list<std::uint64_t> values, const Params& with = {}) {
  for (const std::uint64_t value : values) rows.emplace_back(with).emplace_back(axis, value);
}

/// The same for sizes from 4 KiB up to `most`, each `factor` times the last.
inline void vary_bytes(std::vector<Params>& rows, std::uint64_t most, unsigned factor,
                       const Params& with = {}) {
  for (std::uint64_t bytes = 4 * KiB; bytes <= most; bytes *= factor)
    vary(rows, "bytes", {bytes}, with);
}

}  // namespace kerngauge::suites
