// Short ways to declare axes and sweeps.
#pragma once

#include "suites/benchmark.hpp"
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
