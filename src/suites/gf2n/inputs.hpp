// A row's inputs, and NTL's answers for them.
#pragma once

#include "measure/random_data.hpp"
#include "measure/reference.hpp"
#include "suites/gf2n/task.hpp"

namespace kerngauge::suites::gf2n {

/// Seeded elements, none of them zero.
Bytes random_elements(std::uint64_t seed, measure::Use use, const ops::gf2n::Modulus& modulus,
                      std::uint64_t first, std::uint64_t count);

measure::Reference pooled_reference(const Task& task, std::uint64_t count, std::uint64_t seed);

}  // namespace kerngauge::suites::gf2n
