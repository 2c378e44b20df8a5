// Putting the values of axes into a spec's text, in the place of {AXIS}.
#pragma once

#include "suites/kernel/toml_table.hpp"

namespace kerngauge::suites::kernel {

/// It also marks each axis that it meets as `is_text`. Braces around any other word stay.
class Placeholders {
 public:
  /// An axis that `params` lacks has its first value.
  Placeholders(std::vector<Axis>& axes, const results::Params& params)
      : axes_(axes), params_(params) {}

  /// For a kernel's name or a compiler option.
  std::string in_code(const toml::node& node) { return filled_in(text_of(node), false); }
  /// For a type or a data file.
  std::string in_data(const toml::node& node) { return filled_in(text_of(node), true); }

 private:
  std::string filled_in(std::string_view text, bool picks_data);

  std::vector<Axis>& axes_;
  const results::Params& params_;
};

}  // namespace kerngauge::suites::kernel
