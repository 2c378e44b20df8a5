// The program, with MPI's ranks.
#pragma once

#include "suites/benchmark.hpp"

namespace kerngauge::mpi {

int program(int argc, char** argv, const suites::Catalog& catalog);

}  // namespace kerngauge::mpi
