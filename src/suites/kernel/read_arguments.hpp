// Reading a spec's [[arg]] tables.
#pragma once

#include "suites/kernel/placeholders.hpp"

namespace kerngauge::suites::kernel {

/// Gives the spec its arguments. It must have its path and its axes already.
void read_arguments(const toml::node& tables, Placeholders& placeholders, Spec& spec);

}  // namespace kerngauge::suites::kernel
