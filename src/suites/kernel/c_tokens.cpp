#include "suites/kernel/c_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace kerngauge::suites::kernel {
namespace {

bool is_c_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The length of the comment, quoted text or line break after a backslash that begins the text, or
/// 0.
std::size_t skipped_in(std::string_view text) {
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] != '"' && text[0] != '\'') return 0;
  std::size_t size = 1;
  for (; size < text.size() && text[size] != '\n'; size += text[size] == '\\' ? 2 : 1) {
    if (text[size] == text[0]) return size + 1;
  }
  return std::min(size, text.size());
}

}  // namespace

CTokens::CTokens(std::string_view text) {
  for (bool in_directive = false; !text.empty();) {
    std::size_t size = skipped_in(text);
    if (size == 0) {
      size = std::max<std::size_t>(
          static_cast<std::size_t>(std::ranges::find_if_not(text, is_c_letter) - text.begin()), 1);
      if (text[0] == '#' && !in_directive) {
        directives.emplace_back();
        in_directive = true;
      } else if (std::isgraph(static_cast<unsigned char>(text[0])) != 0) {
        (in_directive ? directives.back() : code).emplace_back(text.substr(0, size));
      }
      in_directive &= text[0] != '\n';
    }
    text.remove_prefix(size);
  }
}

bool is_identifier(std::string_view token) {
  return !token.empty() && std::ranges::all_of(token, is_c_letter) &&
         std::isdigit(static_cast<unsigned char>(token[0])) == 0;
}

}  // namespace kerngauge::suites::kernel
