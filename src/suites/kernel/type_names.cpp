#include "suites/kernel/type_names.hpp"

#include <fmt/format.h>

#include "system/text.hpp"

namespace kerngauge::suites::kernel {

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
       {{i8}, "char,signed char,int8_t"},
       {{i16}, "short,int16_t"},
       {{i32}, "int,int32_t"},
       {{i64}, "long,long long,int64_t,ptrdiff_t"},
       {{u8}, "uchar,unsigned char,uint8_t"},
       {{u16}, "ushort,unsigned short,uint16_t"},
       {{u32}, "uint,unsigned,unsigned int,uint32_t"},
       {{u64}, "ulong,unsigned long,unsigned long long,uint64_t,size_t"},
       {{boolean}, "bool"},
       {{f32, true}, "c64,cucomplex,cufloatcomplex,cufftcomplex"},
       {{f64, true}, "c128,cudoublecomplex,cufftdoublecomplex"}}};
  const std::string plain = system::lower_case(name);
  for (const auto& [type, names] : others) {
    const bool is_listed = plain.find(',') == std::string::npos &&
                           fmt::format(",{},", names).find("," + plain + ",") != std::string::npos;
    if (is_listed || plain == type.name()) return type;
  }
  return std::nullopt;
}

}  // namespace kerngauge::suites::kernel
