#include "suites/kernel/own_benchmark.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "suites/kernel/arrays.hpp"
#include "suites/kernel/signature.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// The last configuration's arrays, for the next one.
struct Shelf {
  Params key;
  std::optional<Device> device;
  std::optional<Arrays> arrays;
};

std::string reference_name(const Spec& spec) {
  std::set<std::string> names;
  for (const Argument& array : spec.arguments) {
    if (const auto* file = std::get_if<DataFile>(&array.expected)) {
      names.insert(file->path.filename().string());
    } else if (is_given(array.expected)) {
      names.insert("the expression");
    } else if (array.is_output && spec.reference) {
      names.insert("the kernel " + spec.reference->kernel);
    }
  }
  return names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " and "));
}

std::unique_ptr<device::Binding> bound(const Device& device, const Launch& launch, const Call& call,
                                       const device::OwnArguments& arguments) {
  try {
    return device.backend().bind(device.backend().kernel(launch.program), launch.geometry,
                                 arguments);
  } catch (const InvalidArgument& cause) {
    call.place.refuse(cause.what());
  }
}

class OwnWorkload final : public measure::Workload {
 public:
  OwnWorkload(const Device& device, const Spec& spec, const Configuration& configuration,
              Shelf& shelf)
      : spec_(spec),
        shelf_(shelf),
        arrays_(*shelf.arrays),
        kernel_(bound(device, configuration.launch, spec.call,
                      arrays_.arguments(configuration, false))) {
    if (!spec.reference) return;
    // It is run anew for each configuration, because a macro may change what is right.
    const Stream stream = Stream::default_of(device);
    arrays_.prepare_reference(stream);
    bound(device, *configuration.reference, *spec.reference, arrays_.arguments(configuration, true))
        ->launch(stream.queue());
    stream.finish();
    arrays_.take_reference(spec.reference->place);
  }

  /// Arrays that no check has found sound are not kept.
  ~OwnWorkload() override {
    kernel_.reset();
    if (!is_sound_) shelf_.arrays.reset();
  }

  void restore(const Stream& stream) override { arrays_.restore(stream); }
  void launch(const Stream& stream) override {
    kernel_->launch(stream.queue());
    is_sound_ = false;
  }
  void spoil_outputs(const Stream& stream) override { arrays_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    stream.finish();
    results::Check check{.reference = reference_name(spec_)};
    arrays_.compare_outputs(check);
    trespasses_ = arrays_.trespasses(check);
    is_sound_ = trespasses_.empty();
    return check;
  }

  void annotate(results::Row& row) const override {
    if (trespasses_.empty()) return;
    std::vector<std::string> faults = trespasses_;
    if (row.check->wrong != 0) faults.push_back(fmt::format("{} outputs differ", row.check->wrong));
    row.message = fmt::to_string(fmt::join(faults, "; "));
  }

  void study(measure::energy::Session& /*session*/, results::Row& row) override {
    if (arrays_.needs_restoring())
      row.warnings.emplace_back(
          "the energy includes the copies that restore the arrays between launches");
  }

 private:
  const Spec& spec_;
  Shelf& shelf_;
  Arrays& arrays_;
  std::unique_ptr<device::Binding> kernel_;
  std::vector<std::string> trespasses_;
  bool is_sound_ = true;
};

measure::Work work_of(const Spec& spec, const DeviceInfo& device, const Params& params) {
  if (!can_run(spec, device))
    throw Unsupported(
        fmt::format("{} cannot run {}", device.id, spec.source->path.filename().string()));
  const Configuration configuration = Configurer(spec).configure(params);
  const device::Triple& groups = configuration.launch.geometry.groups;
  const double grid = static_cast<double>(groups[0]) * static_cast<double>(groups[1]) *
                      static_cast<double>(groups[2]);
  if (grid > INT32_MAX)
    throw Unsupported(fmt::format("that is {} groups, and a launch has under 2^31", grid));
  const auto& [amount, unit] = configuration.ops     ? std::pair{*configuration.ops, "op/s"}
                               : configuration.items ? std::pair{*configuration.items, "item/s"}
                               : configuration.bytes ? std::pair{*configuration.bytes, "B/s"}
                                                     : std::pair{1.0, "launch/s"};
  return {.amount = amount,
          .unit = unit,
          .launch = device::Launch{configuration.launch.program,
                                   static_cast<unsigned>(grid),
                                   {.memory_bytes = configuration.bytes.value_or(0)}},
          .wants_clean_cache = true,
          .is_latency = !configuration.ops && !configuration.items && !configuration.bytes,
          .is_unchecked = spec.unchecked().has_value()};
}

std::unique_ptr<measure::Workload> prepare(const Spec& spec, Shelf& shelf, const Device& device,
                                           const Params& params, std::uint64_t seed) {
  const Configuration configuration = Configurer(spec).configure(params);
  check_signature(spec, spec.call,
                  device.backend().kernel(configuration.launch.program).parameters);
  if (spec.reference)
    check_signature(spec, *spec.reference,
                    device.backend().kernel(configuration.reference->program).parameters);

  Params key{{"", seed}};
  for (const std::string& axis : data_axes(spec))
    key.emplace_back(axis, *results::find(params, axis));
  if (!shelf.arrays || shelf.key != key || shelf.device != device) {
    shelf.arrays.reset();
    shelf.arrays.emplace(device, spec, configuration, seed);
    shelf.key = std::move(key);
    shelf.device = device;
  }
  try {
    return std::make_unique<OwnWorkload>(device, spec, configuration, shelf);
  } catch (const InvalidArgument&) {
    shelf.arrays.reset();  // The reference kernel may have spoilt them.
    throw;
  }
}

}  // namespace

std::string benchmark_name(const Spec& spec) { return "kernel/" + spec.name; }

bool can_run(const Spec& spec, const DeviceInfo& device) {
  if (spec.source->language == device::Language::shared_dialect)
    return device::runs_kernels(device);
  return device.api == (spec.source->language == device::Language::cuda ? Api::cuda : Api::opencl);
}

Benchmark own_benchmark(const std::shared_ptr<const Spec>& spec) {
  return {
      .name = benchmark_name(*spec),
      .work = [spec](const DeviceInfo& device,
                     const Params& params) { return work_of(*spec, device, params); },
      .prepare = [spec, shelf = std::make_shared<Shelf>()](
                     const Device& device, const Params& params,
                     std::uint64_t seed) { return prepare(*spec, *shelf, device, params, seed); }};
}

}  // namespace kerngauge::suites::kernel
