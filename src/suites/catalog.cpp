#include "suites/catalog.hpp"

#include "suites/arith/arith_suite.hpp"
#include "suites/atomic/atomic_suite.hpp"
#include "suites/call/call_suite.hpp"
#include "suites/cipher/cipher_suite.hpp"
#include "suites/code/code_suite.hpp"
#include "suites/cycles/cycles_suite.hpp"
#include "suites/energy/energy_suite.hpp"
#include "suites/gf2n/gf2n_suite.hpp"
#include "suites/group/group_suite.hpp"
#include "suites/hash/hash_suite.hpp"
#include "suites/image/image_suite.hpp"
#include "suites/link/link_suite.hpp"
#include "suites/math/math_suite.hpp"
#include "suites/memory/memory_suite.hpp"
#include "suites/soak/soak_suite.hpp"

namespace kerngauge::suites {

Catalog catalog() {
  Catalog all;
  for (const Catalog& suite :
       {arith_suite(), memory_suite(), group_suite(), atomic_suite(), cycles_suite(), image_suite(),
        link_suite(), cipher_suite(), hash_suite(), gf2n_suite(), code_suite(), math_suite(),
        call_suite()}) {
    all.insert(all.end(), suite.begin(), suite.end());
  }
  std::ranges::move(energy_suite(all), std::back_inserter(all));
  std::ranges::move(soak_suite(all), std::back_inserter(all));
  return all;
}

}  // namespace kerngauge::suites
