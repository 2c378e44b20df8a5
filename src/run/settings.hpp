// The text of a --set.
#pragma once

#include <boost/algorithm/string/split.hpp>
#include <kerngauge/error.hpp>

#include "system/text.hpp"

namespace kerngauge::run {

struct Setting {
  std::string axis;
  std::vector<std::string> values;
};

inline Setting parse_setting(const std::string& text) {
  const auto equals = text.find('=');
  if (std::ranges::count(text, '=') != 1)
    throw InvalidArgument(
        fmt::format("each --set takes one AXIS=VALUE or AXIS=V1,V2, not '{}'", text));
  Setting setting{system::trimmed(text.substr(0, equals))};
  boost::split(setting.values, text.substr(equals + 1), [](char c) { return c == ','; });
  return setting;
}

}  // namespace kerngauge::run
