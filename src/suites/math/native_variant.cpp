// SLEEF's bounds are those of its reference manual, version 3.5.
#include "suites/math/native_variant.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <kerngauge/error.hpp>

namespace kerngauge::suites::math {
namespace {

using device::cpu::Level;

bool is_among(const Function& function, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, function.name) != 0;
}

bool has_fast(const Function& function) {
  return is_among(function, {"exp2", "exp10", "log", "log2", "sqrt", "cbrt", "sin", "cos", "tan",
                             "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"});
}

/// sleef.h declares a level's functions only to a compiler that is set for it, so all go by name.
void* address_of(const std::string& symbol) {
  void* address = dlsym(RTLD_DEFAULT, symbol.c_str());
  if (address == nullptr)
    throw Unsupported(fmt::format("this machine's libraries have no {}", symbol));
  return address;
}

std::string sleef_symbol(const Variant& variant, bool fast) {
  constexpr std::array extensions{"purec", "sse4", "avx2", "avx512f", "advsimd"};
  static_assert(extensions.size() == device::cpu::level_count);
  const char* grade = fast ? "35" : is_among(*variant.function, {"sqrt"}) ? "05" : "10";
  return fmt::format("Sleef_{}{}{}_u{}{}", variant.function->name,
                     variant.format.is_f32() ? 'f' : 'd', variant.width, grade,
                     extensions[static_cast<std::size_t>(variant.native->level)]);
}

Bound sleef_bound(const Function& function, bool single, bool fast) {
  Bound bound{.ulp = fast ? 3.5 : 1};
  if (!fast && is_among(function, {"sqrt"})) bound.ulp = 0.5001;
  if (!fast && is_among(function, {"exp10"})) bound.ulp = 1.09;
  if (!fast && is_among(function, {"tanh"}) && single) bound.ulp = 1.0001;
  if (is_among(function, {"sinh", "cosh"})) bound.x.most = !single ? 709 : fast ? 88 : 88.5;
  return bound;
}

}  // namespace

std::vector<std::string> native_variants(const Function& function) {
  if (has_fast(function)) return {"precise", "sleef", "fast"};
  return {"precise", "sleef"};
}

void fit_to_cpu(Variant& variant, const std::string& name, const DeviceInfo& /*device*/) {
  const Function& function = *variant.function;
  const bool precise = name == "precise";
  Callee& callee =
      variant.native.emplace(Callee{precise ? Level::portable : device::cpu::isa().level,
                                    variant.format.bytes, function.arity()});
  variant.width = callee.width();
  Rules& rules = variant.rules;
  rules = {.from_rounded = true, .covers_specials = true, .may_signal = true};
  callee.address = callee.own(function.name);
  if (callee.address != nullptr) {
    // The root's rounding may be worth one step of the quotient.
    rules.bound.ulp = is_among(function, {"rsqrt"}) ? 1 : 0;
    variant.note = "the processor's own instructions, and no library's";
  } else if (precise) {
    callee.address =
        address_of(fmt::format("{}{}", function.name, variant.format.is_f32() ? "f" : ""));
    callee.in_libm = true;
    rules.bound.ulp = is_among(function, {"sqrt"}) ? 0 : 4;
    if (rules.bound.ulp != 0)
      variant.note = "C sets its functions no bound; 4 ULP is kerngauge's own";
  } else {
    callee.address = address_of(sleef_symbol(variant, name == "fast"));
    rules.bound = sleef_bound(function, variant.format.is_f32(), name == "fast");
    rules.from_rounded = false;
  }
}

}  // namespace kerngauge::suites::math
