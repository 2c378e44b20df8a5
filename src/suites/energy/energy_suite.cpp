#include "suites/energy/energy_suite.hpp"

#include "suites/axes.hpp"
#include "suites/bulk.hpp"
#include "suites/energy/workload.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites {
namespace {

using enum EnergyStudy::Aim;

Axis& axis_of(Benchmark& benchmark, const char* name) {
  return *std::ranges::find(benchmark.axes, name, &Axis::name);
}

bool has(const Benchmark& benchmark, Trait trait) {
  return std::ranges::count(benchmark.traits, trait) != 0;
}

std::string short_name(const Benchmark& benchmark) {
  return benchmark.name.substr(benchmark.name.find('/') + 1);
}

/// With the axes that the memory suite has no use for, and without a flush.
Benchmark with_operands(Benchmark memory) {
  memory.axes = without(memory.axes, {"cache"});
  memory.axes.insert(memory.axes.begin(), one_of("operands", {"random", "zeros"}));
  return memory;
}

/// Over an array of which a quarter is still far past L2.
Dosed far_past_caches(const Benchmark& memory) {
  Benchmark subject = with_operands(memory);
  axis_of(subject, "bytes") =
      bytes_axis(16, [](const DeviceInfo& device) { return default_bytes(device, 64 * MiB); });
  return {subject, "bytes"};
}

/// A broadcast within a warp is one shuffle on NVIDIA's GPUs.
Benchmark shuffle_of(Benchmark broadcast) {
  broadcast.axes = without(broadcast.axes, {"by", "loads", "cache"});
  axis_of(broadcast, "scope") = one_of("scope", {"warp"});
  axis_of(broadcast, "iterations").fallback = [](const DeviceInfo& device, const Params&) {
    return std::uint64_t{device.is_gpu ? 256U : 8U};
  };
  return broadcast;
}

class Declarations {
 public:
  explicit Declarations(const Catalog& others) : others_(others) {}

  [[nodiscard]] Benchmark named(const std::string& name) const {
    return *std::ranges::find(others_, name, &Benchmark::name);
  }

  Benchmark& add(const std::string& name, const std::string& summary, EnergyStudy study) {
    study.fma = named("arith/fma-f32");
    Benchmark& subject = study.dosed.subject;
    if (study.dosed.dose != nullptr) axis_of(subject, study.dosed.dose).least *= 2;
    std::erase(subject.traits, Trait::streaming);
    return suite.emplace_back(Benchmark{.name = "energy/" + name,
                                        .summary = summary,
                                        .axes = subject.axes,
                                        .work = std::bind_front(energy_work, study),
                                        .prepare = std::bind_front(prepare_energy, study),
                                        .on = On::kernels,
                                        .has_hardware = subject.has_hardware,
                                        .only_by_name = true,
                                        .traits = subject.traits});
  }

  /// `second` is what its second row changes.
  void add_cost(const Dosed& dosed, const char* unit,
                const Params& second = {{"operands", "zeros"}}) {
    add(short_name(dosed.subject), fmt::format("one more {} of {}", unit, dosed.subject.name),
        {marginal_cost, dosed})
        .also_quick = [=](auto&&...) { return std::vector<Params>{second}; };
  }

  Catalog suite;

 private:
  const Catalog& others_;
};

void add_marginal_costs(Declarations& energy, const Catalog& others) {
  for (const Benchmark& other : others) {
    const bool of_halves = other.name.ends_with("-f16") && !has(other, Trait::tensor);
    if (!other.name.starts_with("arith/") || of_halves) continue;
    energy.add_cost({other, "iterations"}, "op");
  }
  for (const char* name : {"memory/shared", "memory/l1", "memory/l2"}) {
    Benchmark cache = with_operands(energy.named(name));
    cache.axes.push_back(
        {.name = "iterations", .most = 1U << 14, .fallback = always(std::uint64_t{512})});
    energy.add_cost({cache, "iterations"}, "byte");
  }
  energy.add_cost(far_past_caches(energy.named("memory/read")), "byte");
  energy.add_cost(far_past_caches(energy.named("memory/write")), "byte");
  energy.add("shuffle", "one more value that a shuffle passes within a warp",
             {marginal_cost, {shuffle_of(energy.named("group/broadcast"))}});
  energy.add_cost({energy.named("atomic/fetch-add"), "iterations"}, "op", {{"space", "shared"}});
  for (const Benchmark& other : others) {
    if (has(other, Trait::math)) energy.add_cost({other}, "call", {{"variant", "fast"}});
  }
}

/// `written` is the share of the subject's bytes that it writes.
void add_prediction(Declarations& energy, Benchmark subject, double written) {
  subject.axes = without(subject.axes, {"cache"});
  EnergyStudy study{prediction, {subject}};
  study.ingredients.push_back(
      {{energy.named("arith/fma-f32"), "iterations"}, {}, [](const measure::Work& work) {
         return 2 * work.launch->cost.unit_ops;
       }});
  // A byte costs by how many of its bits change. In floats from 1 to 2, the exponents do not.
  constexpr double changing = 24.0 / 32;
  for (const auto& [name, share] :
       {std::pair("memory/read", 1 - written), {"memory/write", written}}) {
    for (const auto& [operands, weight] :
         {std::pair("random", changing), {"zeros", 1 - changing}}) {
      study.ingredients.push_back({far_past_caches(energy.named(name)),
                                   {{"operands", operands}},
                                   [part = share * weight](const measure::Work& work) {
                                     return part * work.launch->cost.memory_bytes;
                                   }});
    }
  }
  energy.add(short_name(subject), subject.name + ", beside what the marginal costs predict", study);
}

}  // namespace

Catalog energy_suite(const Catalog& others) {
  Declarations energy(others);
  Benchmark plain_fma = energy.named("arith/fma-f32");
  plain_fma.axes = without(plain_fma.axes, {"operands"});
  energy.add("base", "the power of being at work at all, by occupancy and by blocks",
             {base_power, {plain_fma}});
  add_marginal_costs(energy, others);
  add_prediction(energy, energy.named("memory/triad"), 1.0 / 3);
  add_prediction(energy, energy.named("memory/roofline"), 0.5);
  energy.suite.back().also_quick = [](auto&&...) {
    std::vector<Params> rows;
    vary(rows, "fmas", {1, 4, 16, 256, 1024, 4096});
    return rows;
  };
  return energy.suite;
}

}  // namespace kerngauge::suites
