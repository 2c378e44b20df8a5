// What holding an array against its answer finds. tally.cl defines the records and their fields.
#pragma once

#include "measure/numbers.hpp"

namespace kerngauge::measure {
namespace dialect {
#define KG_FUNCTION inline
#define KG_GLOBAL
#include "measure/judge/tally.cl"
#undef KG_GLOBAL
#undef KG_FUNCTION
}  // namespace dialect

using Bounds = dialect::KgBounds;
using Tally = dialect::KgTally;

}  // namespace kerngauge::measure
