// The names that a spec may give a type: kerngauge's own, and those of C, CUDA and OpenCL.
#pragma once

#include <optional>

#include "measure/numbers.hpp"

namespace kerngauge::suites::kernel {

struct Type {
  measure::Element element;  ///< For a complex number, the type of its two parts.
  bool is_complex = false;

  /// kerngauge's own name for it.
  [[nodiscard]] std::string_view name() const;
};

/// Whether an image may hold it.
inline bool is_pixel_type(const measure::Element& type) {
  return type.is_float() ? type == measure::f16 || type == measure::f32 : type.bytes <= 4;
}

/// Letter case does not matter. Gives nothing for an unknown name.
std::optional<Type> type_named(std::string_view name);

/// A number, or a vector such as `float4`.
struct Lanes {
  Type type;
  unsigned count = 1;  ///< With any lane that only pads it.
  unsigned alignment = 1;
};

std::optional<Lanes> lanes_named(std::string_view name, bool is_cuda);

}  // namespace kerngauge::suites::kernel
