#include "suites/memory/memory_suite.hpp"

#include "suites/memory/caches.hpp"
#include "suites/memory/patterns.hpp"
#include "suites/memory/streaming.hpp"

namespace kerngauge::suites {

Catalog memory_suite() {
  Catalog suite = streaming_benchmarks();
  for (Benchmark& benchmark : suite) {
    benchmark.traits = {Trait::streaming};
    benchmark.probes = Resource::memory;
  }
  std::ranges::move(cache_benchmarks(), std::back_inserter(suite));
  suite.insert(suite.end(), {latency_benchmark(), roofline_benchmark()});
  std::ranges::move(pattern_benchmarks(), std::back_inserter(suite));
  return suite;
}

}  // namespace kerngauge::suites
