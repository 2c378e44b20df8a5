#include "suites/group/collective.hpp"

#include <kerngauge/error.hpp>

#include "suites/axes.hpp"
#include "suites/group/collectives.cl.hpp"

namespace kerngauge::suites::group {

Collective::Collective(Kind which, const Params& params)
    : kind(is_loop_alone(params) ? Kind::none : which),
      value_bytes(results::says(params, "type", "u32") ? 4 : 8),
      is_minimum(results::says(params, "op", "min")) {
  if (value_bytes == 8 && !results::says(params, "type", "u64"))
    throw Unsupported("the group suite takes u32 or u64, whose results no order of work changes");
}

device::Program Collective::program(const char* entry, const device::KernelFile& file,
                                    unsigned block) const {
  return {.entry = entry,
          .files = {embedded::suites_group_collectives, file},
          .macros = {{"BITS", 8 * value_bytes}, {"MINIMUM", is_minimum}},
          .block = block,
          .pool_bytes = (64 + block) * value_bytes};
}

}  // namespace kerngauge::suites::group
