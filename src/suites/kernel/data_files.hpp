// Taking a .npy file as the values of an array, whose type may differ from the file's.
#pragma once

#include "suites/kernel/spec.hpp"

namespace kerngauge::suites::kernel {

// All of these throw InvalidArgument with the file's place.

/// The shape of an array that has no count, from its `file` or else its `expect_file`.
std::vector<std::uint64_t> shape_from_file(const Array& array);

/// Holds the file's kind and size against an array of `count` values.
void check_file(const DataFile& file, const Argument& argument, std::uint64_t count);

/// The type in which the file serves as an output's answer. A float keeps all its precision.
Element answer_type_of(const DataFile& file, const Array& array);

/// Refuses a file with a value that `type` does not hold exactly.
Values values_as(const DataFile& file, const Element& type);

}  // namespace kerngauge::suites::kernel
