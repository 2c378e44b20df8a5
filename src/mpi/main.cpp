#include "mpi/world.hpp"
#include "suites/catalog.hpp"

int main(int argc, char** argv) {
  return kerngauge::mpi::program(argc, argv, kerngauge::suites::catalog());
}
