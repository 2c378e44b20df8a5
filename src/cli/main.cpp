#include "cli/commands.hpp"
#include "suites/catalog.hpp"

int main(int argc, char** argv) {
  return kerngauge::cli::program(argc, argv, kerngauge::suites::catalog());
}
