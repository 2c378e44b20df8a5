// The eight S-boxes of FIPS 46-3.
#pragma once

#include <array>
#include <string_view>

namespace circuits {

/// Four rows of sixteen hexadecimal digits each, as the standard prints them.
inline constexpr std::array<std::array<std::string_view, 4>, 8> des_rows{{
    {"e4d12fb83a6c5907", "0f74e2d1a6cb9538", "41e8d62bfc973a50", "fc8249175b3ea06d"},
    {"f18e6b34972dc05a", "3d47f28ec01a69b5", "0e7ba4d158c6932f", "d8a13f42b67c05e9"},
    {"a09e63f51dc7b428", "d709346a285ecbf1", "d6498f30b12c5ae7", "1ad069874fe3b52c"},
    {"7de3069a1285bc4f", "d8b56f03472c1ae9", "a690cb7df13e5284", "3f06a1d8945bc72e"},
    {"2c417ab6853fd0e9", "eb2c47d150fa3986", "421bad78f9c5630e", "b8c71e2d6f09a453"},
    {"c1af92680d34e75b", "af427c9561de0b38", "9ef528c3704a1db6", "432c95fabe17608d"},
    {"4b2ef08d3c975a61", "d0b7491ae35c2f86", "14bdc37eaf680592", "6bd814a7950fe23c"},
    {"d2846fb1a93e50c7", "1fd8a374c56b0e92", "7b419ce206adf358", "21e74a8dfc90356b"},
}};

/// Bit i of `input` and of the result is the standard's bit i + 1, which it writes from the left.
constexpr unsigned des_sbox(unsigned box, unsigned input) {
  const auto bit = [input](unsigned i) { return (input >> i) & 1; };
  const char digit =
      des_rows[box][2 * bit(0) + bit(5)][8 * bit(1) + 4 * bit(2) + 2 * bit(3) + bit(4)];
  const auto value = static_cast<unsigned>(digit <= '9' ? digit - '0' : digit - 'a' + 10);
  return (value >> 3) | ((value >> 1) & 2) | ((value << 1) & 4) | ((value << 3) & 8);
}

}  // namespace circuits
