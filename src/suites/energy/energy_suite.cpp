#include "suites/energy/energy_suite.hpp"

#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/energy/workload.hpp"

namespace kerngauge::suites {
namespace {

Axis& axis_of(Benchmark& benchmark, const char* name) {
  return *std::ranges::find(benchmark.axes, name, &Axis::name);
}

Benchmark declare(EnergyStudy study, const std::string& summary) {
  const std::string name =
      study.dose == nullptr ? "base" : study.subject.name.substr(study.subject.name.find('/') + 1);
  if (study.dose != nullptr) axis_of(study.subject, study.dose).least *= 2;
  Benchmark benchmark{.name = "energy/" + name,
                      .summary = summary,
                      .axes = study.subject.axes,
                      .work = std::bind_front(energy_work, study),
                      .prepare = std::bind_front(prepare_energy, study),
                      .on = On::kernels,
                      .has_hardware = study.subject.has_hardware,
                      .only_by_name = true};
  if (std::ranges::count(study.subject.traits, Trait::tensor) != 0)
    benchmark.traits = {Trait::tensor};
  if (study.dose != nullptr)
    benchmark.also_quick = [](auto&&...) { return std::vector<Params>{{{"operands", "zeros"}}}; };
  return benchmark;
}

/// With the axes that the memory suite has no use for, and without a flush.
Benchmark with_operands(Benchmark memory) {
  std::erase_if(memory.axes, [](const Axis& axis) { return axis.name == "cache"; });
  memory.axes.insert(memory.axes.begin(), one_of("operands", {"random", "zeros"}));
  return memory;
}

}  // namespace

Catalog energy_suite(const Catalog& others) {
  const auto named = [&](const std::string& name) {
    return *std::ranges::find(others, name, &Benchmark::name);
  };
  const Benchmark fma = named("arith/fma-f32");
  Benchmark plain_fma = fma;
  std::erase_if(plain_fma.axes, [](const Axis& axis) { return axis.name == "operands"; });
  Catalog suite{declare({plain_fma, nullptr, fma},
                        "the power of being at work at all, by occupancy and by blocks")};

  for (const Benchmark& other : others) {
    const bool of_halves = other.name.ends_with("-f16") && !other.name.starts_with("arith/tensor");
    if (other.name.starts_with("arith/") && !of_halves)
      suite.push_back(declare({other, "iterations", fma}, "one more op of " + other.name));
  }
  for (const std::string name : {"memory/shared", "memory/l1", "memory/l2"}) {
    Benchmark cache = with_operands(named(name));
    cache.axes.push_back(
        {.name = "iterations", .most = 1U << 14, .fallback = always(std::uint64_t{512})});
    suite.push_back(declare({cache, "iterations", fma}, "one more byte of " + name));
  }
  Benchmark read = with_operands(named("memory/read"));
  // A quarter of it is still far past L2.
  axis_of(read, "bytes") =
      bytes_axis(16, [](const DeviceInfo& device) { return default_bytes(device, 64 * MiB); });
  suite.push_back(
      declare({read, "bytes", fma}, "one more byte of memory/read, from device memory"));
  return suite;
}

}  // namespace kerngauge::suites
