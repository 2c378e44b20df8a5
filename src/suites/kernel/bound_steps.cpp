#include "suites/kernel/bound_steps.hpp"

#include <fmt/format.h>

#include <cstring>

#include "suites/kernel/signature.hpp"
#include "suites/kernel/type_names.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites::kernel {

BoundSteps::BoundSteps(const Configuration& configuration, std::span<const Launch> launches,
                       const measure::Stage& stage)
    : configuration_(configuration),
      spec_(*configuration.spec),
      stage_(stage),
      backend_(stage.stream().device().backend()),
      of_reference_(launches[0].program.is_reference) {
  for (const Launch& launch : launches) {
    device::Kernel& kernel = backend_.kernel(launch.program);
    const device::OwnArguments arguments = arguments_of(*launch.step, kernel.interface);
    mirror_variables(kernel.interface);
    try {
      bindings_.push_back(backend_.bind(kernel, launch.geometry, arguments));
    } catch (const InvalidArgument& cause) {
      launch.step->place.refuse(cause.what());
    }
  }
  for (const std::size_t index : as_pointers_) {
    const Argument& argument = spec_.arguments[index];
    const Array& array = *argument.array();
    // Only a CUDA texture over plain memory reads the array itself.
    const auto image = images_.find(index);
    const bool is_mirrored =
        (image != images_.end() && !(array.image->is_buffer && image->second.image->handle())) ||
        std::ranges::any_of(variables_,
                            [&](const auto& entry) { return entry.second.array == &array; });
    if (is_mirrored && !array.is_input())
      argument.place.refuse(
          fmt::format("'{}' may be written, and the steps take it both as a pointer and as an "
                      "image or a symbol, which is a copy",
                      argument.name));
  }
}

measure::Store BoundSteps::array_of(std::size_t argument) const {
  const auto operand =
      std::ranges::count_if(std::span(spec_.arguments).first(argument),
                            [](const Argument& earlier) { return earlier.array() != nullptr; });
  return stage_.array(static_cast<std::size_t>(operand), of_reference_);
}

Bytes BoundSteps::value_of(std::size_t argument) const {
  Bytes value = configuration_.arguments[argument].value;
  for (const Pointer& pointer : spec_.arguments[argument].pointers()) {
    const device::Region region = array_of(spec_.index_of(pointer.array)).on_device()->region();
    if (!region.memory->address())
      pointer.place.refuse("in OpenCL, a struct cannot point to an array");
    const std::uint64_t address = *region.memory->address() + region.offset;
    std::memcpy(&value[pointer.offset], &address, sizeof address);
  }
  return value;
}

device::Image& BoundSteps::image_of(std::size_t argument) {
  if (const auto known = images_.find(argument); known != images_.end())
    return *known->second.image;
  const Array& array = *spec_.arguments[argument].array();
  const measure::Store pixels = array_of(argument);
  const Element& type = pixels.type();
  if (!is_pixel_type(type))
    spec_.arguments[argument].place.refuse(fmt::format("an image cannot hold {}", type.name));
  device::ImageForm form = *array.image;
  std::ranges::reverse_copy(
      std::span(configuration_.arguments[argument].shape).first(form.sides.size()),
      form.sides.begin());
  using enum device::ImageForm::Number;
  form.number = type.is_float()       ? floating
                : type.is_signed != 0 ? signed_integer
                                      : unsigned_integer;
  form.channel_bytes = type.bytes;
  return *(images_[argument] = {backend_.make_image(form, *pixels.on_device()), array.is_input()})
              .image;
}

device::OwnArguments BoundSteps::arguments_of(const Step& step,
                                              const device::Interface& interface) {
  const std::vector<device::Parameter> parameters = argument_parameters(interface);
  device::OwnArguments arguments;
  for (const std::size_t index : step.arguments) {
    const Array* array = spec_.arguments[index].array();
    if (array == nullptr) {
      arguments.emplace_back(value_of(index));
    } else if (array->image &&
               parameters[arguments.size()].kind != device::Parameter::Kind::pointer) {
      arguments.emplace_back(&image_of(index));
    } else {
      arguments.emplace_back(*array_of(index).on_device());
      as_pointers_.insert(index);
    }
  }
  return arguments;
}

void BoundSteps::mirror_variables(const device::Interface& interface) {
  for (std::size_t i = 0; i < spec_.arguments.size(); ++i) {
    const Argument& argument = spec_.arguments[i];
    const device::Variable* variable =
        argument.symbol ? interface.variable(*argument.symbol) : nullptr;
    if (variable == nullptr || variables_.contains(variable->address)) continue;
    const auto mirror = [&](const Buffer& original, const Array* array) {
      variables_.emplace(
          variable->address,
          MirroringVariable{
              original, {backend_.address_space(), variable->address, original.size()}, array});
    };
    if (argument.array() == nullptr) {
      mirror(Buffer(stage_.stream().device(), value_of(i)), nullptr);
    } else if (argument.array()->image) {
      const std::uint64_t handle = image_of(i).handle().value();
      mirror(Buffer(stage_.stream().device(), system::bytes_of(std::span(&handle, 1))), nullptr);
    } else {
      mirror(*array_of(i).on_device(), argument.array());
    }
  }
}

void BoundSteps::load_mirrors(bool with_inputs) {
  device::Queue& queue = stage_.stream().queue();
  for (const auto& [address, mirror] : variables_) {
    if (with_inputs || (mirror.array != nullptr && !mirror.array->is_input()))
      queue.copy(mirror.original.region(), mirror.variable);
  }
  for (const auto& [argument, mirror] : images_) {
    if (with_inputs || !mirror.is_input) mirror.image->load(queue);
  }
}

void BoundSteps::load() { load_mirrors(true); }
void BoundSteps::reload() { load_mirrors(false); }

void BoundSteps::launch(std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < std::min(end, bindings_.size()); ++i)
    bindings_[i]->launch(stage_.stream().queue());
}

/// Inputs go back too, so that the judge sees a write into one.
void BoundSteps::copy_back() {
  device::Queue& queue = stage_.stream().queue();
  for (const auto& [address, mirror] : variables_) {
    if (mirror.array != nullptr) queue.copy(mirror.variable, mirror.original.region());
  }
  for (const auto& [argument, mirror] : images_) {
    if (!mirror.is_input || spec_.arguments[argument].array()->image->is_surface)
      mirror.image->store(queue);
  }
}

}  // namespace kerngauge::suites::kernel
