#include "system/text.hpp"

#include <boost/locale/utf.hpp>

namespace kerngauge::system {
namespace {

bool steers(std::uint32_t code) {
  const auto is_within = [&](std::uint32_t first, std::uint32_t last) {
    return code >= first && code <= last;
  };
  // The last two ranges are line separators and the controls of right-to-left text.
  return (code < ' ' && code != '\t' && code != '\n') || is_within(0x7f, 0x9f) ||
         is_within(0x2028, 0x202e) || is_within(0x2066, 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string clean;
  clean.reserve(text.size());
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const first = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    const bool is_broken = code == utf::illegal || code == utf::incomplete;
    if (is_broken) next = first + 1;
    if (is_broken || steers(code)) {
      clean += ' ';
    } else {
      std::copy(first, next, std::back_inserter(clean));
    }
  }
  return clean;
}

}  // namespace kerngauge::system
