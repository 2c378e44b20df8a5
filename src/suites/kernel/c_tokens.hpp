// The words and signs of C code, without its comments and quoted text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerngauge::suites::kernel {

/// A token is an identifier, a run of digits and letters, or any one other character.
struct CTokens {
  explicit CTokens(std::string_view text);

  std::vector<std::string> code;
  std::vector<std::vector<std::string>> directives;  ///< Each without its #.
};

bool is_identifier(std::string_view token);

}  // namespace kerngauge::suites::kernel
