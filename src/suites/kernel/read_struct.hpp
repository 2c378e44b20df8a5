// Reading a value that has several members, and laying it out as C does.
#pragma once

#include "suites/kernel/placeholders.hpp"
#include "suites/kernel/type_names.hpp"

namespace kerngauge::suites::kernel {

/// Throws InvalidArgument with the place.
Type type_in(const toml::node& node, Placeholders& placeholders);

/// `table` has `fields`, or a `type` with one `value` or a list of them.
Struct struct_in(const TomlTable& table, const std::string& name, Placeholders& placeholders);

}  // namespace kerngauge::suites::kernel
