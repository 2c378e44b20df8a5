// One configuration of a user's kernel, as the judge sees it.
#pragma once

#include "measure/judge/input_sets.hpp"
#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

/// The last configuration's arrays and input sets, kept for the next one that can use them.
struct Shelf {
  results::Params key;
  std::optional<Device> device;
  std::optional<measure::InputSets> sets;
  bool is_suspect = false;  ///< A kernel that may have written anywhere has run since.
};

/// The spec and the shelf must outlive it. Throws InvalidArgument with the place if the arguments
/// do not suit the kernels, and OutOfMemory if there is no room for them.
std::unique_ptr<measure::Subject> own_subject(const Spec& spec, Shelf& shelf, const Stream& stream,
                                              const results::Params& params, std::uint64_t seed);

}  // namespace kerngauge::suites::kernel
