#include "suites/kernel/type_names.hpp"

#include <fmt/format.h>

#include <bit>
#include <iterator>
#include <set>
#include <sstream>

#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// C takes the words of an integer's name in any order, as in "long unsigned int".
std::optional<Type> integer_named(const std::string& name) {
  std::istringstream text(name);
  const std::set<std::string> words(std::istream_iterator<std::string>(text), {});
  const std::set<std::string> known{"char", "int", "long", "short", "signed", "unsigned"};
  if (words.empty() || !std::ranges::includes(known, words)) return std::nullopt;
  const int bits = words.contains("char")    ? 8
                   : words.contains("short") ? 16
                   : words.contains("long")  ? 64
                                             : 32;
  return Type{
      measure::element_named(fmt::format("{}{}", words.contains("unsigned") ? 'u' : 'i', bits))};
}

}  // namespace

std::string_view Type::name() const {
  return !is_complex ? element.name : element == measure::f32 ? "c64" : "c128";
}

std::optional<Type> type_named(std::string_view name) {
  using namespace measure;
  // An axis may be a macro and a type at once, as in T = ["float", "double"].
  static constexpr std::array<std::pair<Type, std::string_view>, 17> others{
      {{{e4m3}, "__nv_fp8_e4m3"},
       {{e5m2}, "__nv_fp8_e5m2"},
       {{bf16}, "__nv_bfloat16,nv_bfloat16"},
       {{f16}, "half,__half"},
       {{f32}, "float"},
       {{f64}, "double"},
       {{i8}, "int8_t"},
       {{i16}, "int16_t"},
       {{i32}, "int32_t"},
       {{i64}, "int64_t,ptrdiff_t"},
       {{u8}, "uchar,uint8_t"},
       {{u16}, "ushort,uint16_t"},
       {{u32}, "uint,uint32_t"},
       {{u64}, "ulong,uint64_t,size_t"},
       {{boolean}, "bool"},
       {{f32, true}, "c64,cucomplex,cufloatcomplex,cufftcomplex"},
       {{f64, true}, "c128,cudoublecomplex,cufftdoublecomplex"}}};
  const std::string plain = system::lower_case(name);
  for (const auto& [type, names] : others) {
    const bool is_listed = plain.find(',') == std::string::npos &&
                           fmt::format(",{},", names).find("," + plain + ",") != std::string::npos;
    if (is_listed || plain == type.name()) return type;
  }
  return integer_named(plain);
}

std::optional<Lanes> lanes_named(std::string_view name, bool is_cuda) {
  if (const auto type = type_named(name))
    return Lanes{*type, 1, type->element.bytes * (type->is_complex ? 2 : 1)};
  if (name == "dim3") return Lanes{{measure::u32}, 3, 4};
  for (const unsigned lanes : {16, 2, 3, 4, 8}) {
    const std::string suffix = fmt::to_string(lanes);
    const auto type = name.ends_with(suffix)
                          ? type_named(name.substr(0, name.size() - suffix.size()))
                          : std::nullopt;
    if (!type) continue;
    // Three lanes take the room of four in OpenCL, and are aligned as one in CUDA.
    const unsigned bytes = type->element.bytes;
    if (!is_cuda) return Lanes{*type, std::bit_ceil(lanes), std::bit_ceil(lanes) * bytes};
    return Lanes{*type, lanes, lanes == 3 ? bytes : std::min(lanes * bytes, 16U)};
  }
  return std::nullopt;
}

}  // namespace kerngauge::suites::kernel
