#include "suites/catalog.hpp"

#include "suites/cipher/cipher_suite.hpp"
#include "suites/hash/hash_suite.hpp"

namespace kerngauge::suites {

Catalog catalog() {
  Catalog all;
  for (const Catalog& suite : {cipher_suite(), hash_suite()}) {
    all.insert(all.end(), suite.begin(), suite.end());
  }
  return all;
}

}  // namespace kerngauge::suites
