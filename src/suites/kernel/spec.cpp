#include "suites/kernel/spec.hpp"

#include <algorithm>

#include "system/sizes.hpp"

namespace kerngauge::suites::kernel {

Struct Struct::of(Scalar scalar) {
  const unsigned size = scalar.type.bytes;
  return {.scalars = {std::move(scalar)}, .bytes = size, .alignment = size};
}

void Struct::append(Struct member) {
  const std::uint64_t offset = round_up(bytes, member.alignment);
  for (Scalar& scalar : member.scalars) {
    scalar.offset += offset;
    scalars.push_back(std::move(scalar));
  }
  for (Pointer& pointer : member.pointers) {
    pointer.offset += offset;
    pointers.push_back(std::move(pointer));
  }
  bytes = offset + member.bytes;
  alignment = std::max(alignment, member.alignment);
}

void Struct::finish(std::uint64_t least_alignment) {
  alignment = std::max(alignment, least_alignment);
  bytes = round_up(bytes, alignment);
}

std::span<const Scalar> Argument::scalars() const {
  if (const auto* scalar = std::get_if<Scalar>(&kind)) return {scalar, 1};
  if (const auto* members = std::get_if<Struct>(&kind)) return members->scalars;
  return {};
}

std::span<const Pointer> Argument::pointers() const {
  if (const auto* members = std::get_if<Struct>(&kind)) return members->pointers;
  return {};
}

std::vector<const Step*> Spec::all_steps() const {
  std::vector<const Step*> all;
  for (const auto* list : {&steps, &reference}) {
    for (const Step& step : *list) all.push_back(&step);
  }
  return all;
}

std::size_t Spec::index_of(const std::string& argument) const {
  return static_cast<std::size_t>(std::ranges::find(arguments, argument, &Argument::name) -
                                  arguments.begin());
}

bool Spec::passes(const Argument& argument, std::span<const Step> to) const {
  const auto leads_to_it = [&](const Argument& other) {
    return &other == &argument ||
           std::ranges::count(other.pointers(), argument.name, &Pointer::array) != 0;
  };
  const bool is_in_symbol = std::ranges::any_of(
      arguments, [&](const Argument& other) { return other.symbol && leads_to_it(other); });
  return std::ranges::any_of(to, [&](const Step& step) {
    return is_in_symbol || std::ranges::any_of(step.arguments, [&](std::size_t i) {
             return leads_to_it(arguments[i]);
           });
  });
}

std::optional<Place> Spec::unchecked() const {
  std::optional<Place> place = steps[0].place;
  for (const Argument& argument : arguments) {
    const Array* array = argument.array();
    if (array == nullptr || !array->is_output) continue;
    if (!is_given(array->expected) && !python && !passes(argument, reference))
      return argument.place;
    place.reset();
  }
  return place;
}

}  // namespace kerngauge::suites::kernel
