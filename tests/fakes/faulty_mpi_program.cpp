// kerngauge-mpi around benchmarks that go wrong, where rank n takes itself to be on the host noden.
#include <sys/utsname.h>

#include <cstdio>
#include <cstdlib>

#include "fakes/faulty_checkup.hpp"
#include "mpi/world.hpp"

// The linker sends our own calls of uname here, and leaves MPI's alone.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __wrap_uname(utsname* host) {
  *host = {};
  std::snprintf(host->nodename, sizeof host->nodename, "node%s",
                std::getenv("OMPI_COMM_WORLD_RANK"));
  return 0;
}

int main(int argc, char** argv) {
  return kerngauge::mpi::program(argc, argv, kerngauge::test::faulty_checkup());
}
