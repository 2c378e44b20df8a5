#include "suites/kernel/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <kerngauge/error.hpp>

#include "system/bytes.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// NumPy itself refuses over 10,000.
constexpr std::uint32_t most_header_bytes = 65536;

std::string take(std::istream& file, std::size_t size) {
  std::string bytes(size, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size)))
    throw InvalidArgument("it ends within its header");
  return bytes;
}

/// What follows a key of the header, which is a Python dictionary.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start =
      colon == std::string_view::npos ? colon : header.find_first_not_of(' ', colon + 1);
  if (start == std::string_view::npos)
    throw InvalidArgument(fmt::format("its header has no {}", key));
  return header.substr(start);
}

NpyHeader of_type(std::string_view text) {
  using namespace measure;
  const std::string_view code = text.substr(1, text.find(text[0], 1) - 1);
  const std::string_view kind = code.substr(std::min<std::size_t>(code.size(), 1));
  const bool big_endian = code.starts_with('>');
  if (kind == "b1") return {boolean};
  if (kind == "c8" || kind == "c16") return {kind == "c8" ? f32 : f64, 2, big_endian, true};
  // ml_dtypes writes f1 for e5m2.
  if (kind == "V1" || kind == "f1" || kind == "V2")
    return {kind == "V2" ? u16 : u8, 1, big_endian, false, true};
  for (const Element& type : elements) {
    if (kind.size() == 2 && kind[0] == type.name[0] && kind[0] != 'b' && kind[0] != 'e' &&
        kind[1] == static_cast<char>('0' + type.bytes))
      return {type, 1, big_endian};
  }
  throw InvalidArgument("its dtype is not bool, or a plain float, complex number or integer");
}

void read_shape(std::string_view text, NpyHeader& header) {
  const std::size_t close = text.find(')');
  if (text[0] != '(' || close == std::string_view::npos)
    throw InvalidArgument("its shape is not a tuple");
  for (std::size_t at = 1; (at = text.find_first_not_of(", L", at)) < close;) {
    std::uint64_t& side = header.shape.emplace_back();
    const auto [end, error] = std::from_chars(&text[at], &text[close], side);
    if (error != std::errc() || __builtin_mul_overflow(header.count, side, &header.count))
      throw InvalidArgument("its shape is not a tuple of sizes");
    at = static_cast<std::size_t>(end - text.data());
  }
}

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
  const std::string start = take(file, 8);
  if (!start.starts_with("\x93NUMPY"))
    throw InvalidArgument("it is not a .npy file; numpy.save writes one");
  if (start[6] < 1 || start[6] > 3)
    throw InvalidArgument("its version of the format is not 1, 2 or 3");
  std::uint32_t size = 0;
  const std::string length = take(file, start[6] == 1 ? 2 : 4);
  std::memcpy(&size, length.data(), length.size());
  if (size > most_header_bytes)
    throw InvalidArgument(fmt::format("its header is over {} bytes", most_header_bytes));
  const std::string text = take(file, size);

  NpyHeader header = of_type(entry(text, "descr"));
  read_shape(entry(text, "shape"), header);
  if (std::ranges::count_if(header.shape, [](std::uint64_t side) { return side > 1; }) > 1 &&
      entry(text, "fortran_order").starts_with("True"))
    throw InvalidArgument(
        "it is in Fortran order; save numpy.ascontiguousarray of it, or of its transpose");
  const auto data = file.tellg();
  const auto bytes = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg() - data);
  file.seekg(data);
  if (Whole{header.count} * header.type.bytes != bytes) {
    throw InvalidArgument(
        fmt::format("it is {}: its header tells of {} values of {}, and {} bytes follow",
                    bytes / header.type.bytes < header.count ? "truncated" : "too long",
                    header.count, header.type.name, bytes));
  }
  return header;
}

measure::Values read_npy(std::istream& file) {
  const NpyHeader header = read_npy_header(file);
  measure::Values values(header.type, header.count);
  if (!file.read(reinterpret_cast<char*>(values.bytes.data()),
                 static_cast<std::streamsize>(values.bytes.size())))
    throw InvalidArgument("it cannot be read to its end");
  for (auto at = values.bytes.begin(); header.big_endian && at != values.bytes.end();
       at += header.type.bytes)
    std::reverse(at, at + header.type.bytes);
  return values;
}

}  // namespace kerngauge::suites::kernel
