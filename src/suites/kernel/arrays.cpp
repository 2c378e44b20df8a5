#include "suites/kernel/arrays.hpp"

#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <ranges>
#include <utility>

#include "suites/kernel/agreement.hpp"
#include "system/memory.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::kernel {
namespace {

/// Junk is huge as a float of any size, so that no tolerance lets it pass. The reference's has the
/// other sign, so that what neither kernel writes is wrong.
constexpr std::uint8_t float_junk = 0xfa;
constexpr std::uint8_t reference_junk = 0x7b;

/// Some devices grant memory that they do not have, and Linux does.
void require_room(const DeviceInfo& device, const Spec& spec, const Configuration& configuration) {
  std::uint64_t on_device = 0;
  std::uint64_t on_host = 0;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& array = spec.arguments[i];
    const std::uint64_t bytes = configuration.counts[i] * array.type.bytes;
    const std::uint64_t expected = array.is_output ? 8 * configuration.counts[i] : 0;
    on_device += bytes + (array.is_output && is_given(array.fill) ? bytes : 0) +
                 (spec.reference ? expected : 0);
    on_host += 2 * bytes + expected;
  }
  if (on_device > device.memory_bytes ||
      on_host + (device.is_gpu ? 0 : on_device) > system::available_memory())
    throw OutOfMemory(fmt::format(
        "the arrays take {} bytes on the device and {} on the host, and there is no room",
        on_device, on_host));
}

Values converted(const Values& values, const Argument& array) {
  Values copy(array.reference_type, values.size());
  for (std::uint64_t i = 0; i < values.size(); ++i) {
    if (!(values.type.is_float() ? copy.set(i, values[i]) : copy.set(i, values.whole(i))))
      array.place.refuse(fmt::format("{} does not hold {}", copy.type.name, values.text(i)));
  }
  return copy;
}

std::uint64_t differing_bytes(ConstByteSpan a, ConstByteSpan b) {
  std::atomic<std::uint64_t> count = 0;
  system::in_parallel(a.size(), MiB, [&](std::uint64_t first, std::uint64_t size) {
    if (std::memcmp(&a[first], &b[first], size) != 0)
      count += std::transform_reduce(&a[first], &a[first] + size, &b[first], std::uint64_t{0},
                                     std::plus(), std::not_equal_to());
  });
  return count;
}

/// Only among f32 and f64: any other may well have that value.
std::optional<std::uint64_t> first_junk_in(const Values& values) {
  const Bytes junk(values.type.bytes, reference_junk);
  for (std::uint64_t i = 0; values.type.is_float() && junk.size() > 2 && i < values.size(); ++i) {
    if (values.bytes[i * junk.size()] == reference_junk &&
        std::memcmp(&values.bytes[i * junk.size()], junk.data(), junk.size()) == 0)
      return i;
  }
  return std::nullopt;
}

auto present(const auto& arrays) {
  return arrays | std::views::filter([](const auto& array) { return array != nullptr; });
}

}  // namespace

Arrays::Arrays(const Device& device, const Spec& spec, const Configuration& configuration,
               std::uint64_t seed) {
  require_room(device.info(), spec, configuration);
  Contents contents = contents_of(spec, configuration, seed);
  arrays_.resize(spec.arguments.size());
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    const std::uint64_t count = configuration.counts[i];
    if (count == 0) continue;
    // Each has its own guard pattern, so that a copy from one zone to another shows.
    arrays_[i] =
        std::make_unique<Array>(Array{.argument = argument,
                                      .buffer = {device, count * argument.type.bytes, seed + i},
                                      .filled = std::move(contents.filled[i]),
                                      .expected = std::move(contents.expected[i]),
                                      .got = {argument.type, argument.is_scratch ? 0 : count}});
    Array& array = *arrays_[i];
    if (array.filled) array.buffer.data().upload(array.filled->bytes);
    if (array.filled && (argument.is_output || argument.is_scratch))
      array.pristine.emplace(device, array.filled->bytes);
    if (!spec.reference || !argument.is_output) continue;
    array.of_reference.emplace(device, count * argument.reference_type.bytes, seed);
    if (array.filled) array.reference_fill = converted(*array.filled, argument);
  }
}

device::OwnArguments Arrays::arguments(const Configuration& configuration,
                                       bool for_reference) const {
  device::OwnArguments all;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i] == nullptr) {
      all.emplace_back(configuration.scalars[i].bytes);
    } else {
      all.emplace_back((for_reference && arrays_[i]->of_reference ? *arrays_[i]->of_reference
                                                                  : arrays_[i]->buffer)
                           .data());
    }
  }
  return all;
}

void Arrays::restore(const Stream& stream) const {
  for (const auto& array : present(arrays_)) {
    if (array->pristine) stream.copy(*array->pristine, array->buffer.data());
  }
}

void Arrays::spoil(const Stream& stream) const {
  for (const auto& array : present(arrays_)) {
    if (array->filled) continue;
    if (array->argument.type.is_float()) {
      stream.fill(array->buffer.data(), float_junk);
    } else {
      array->buffer.spoil(stream);
    }
  }
}

bool Arrays::needs_restoring() const {
  return std::ranges::any_of(arrays_,
                             [](const auto& array) { return array != nullptr && array->pristine; });
}

void Arrays::prepare_reference(const Stream& stream) const {
  restore(stream);
  for (const auto& array : present(arrays_)) {
    if (array->reference_fill) {
      stream.upload(array->reference_fill->bytes, array->of_reference->data());
    } else if (array->of_reference) {
      stream.fill(array->of_reference->data(), reference_junk);
    }
  }
}

void Arrays::take_reference(const Place& place) {
  const bool first = !std::exchange(has_reference_, true);
  for (const auto& array : present(arrays_)) {
    if (!array->of_reference || is_given(array->argument.expected)) continue;
    if (!array->expected)
      array->expected.emplace(array->argument.reference_type, array->got.size());
    array->of_reference->data().download(array->expected->bytes);
    if (!first || array->filled) continue;
    if (const auto index = first_junk_in(*array->expected))
      place.refuse(fmt::format(
          "the reference kernel does not write {}[{}]; if that is meant, give the array a fill",
          array->argument.name, *index));
  }
  results::Check unused;
  if (const auto faults = first ? trespasses(unused) : std::vector<std::string>(); !faults.empty())
    place.refuse("the reference kernel is at fault: " + faults[0]);
}

void Arrays::compare_outputs(results::Check& check) {
  for (const auto& array : present(arrays_)) {
    if (array->argument.is_output) check.total += array->got.size();
    if (!array->expected) continue;
    array->buffer.data().download(array->got.bytes);
    compare(array->argument, array->got, *array->expected, check);
  }
}

std::vector<std::string> Arrays::trespasses(results::Check& check) {
  std::vector<std::string> all;
  const auto add = [&](std::uint64_t bytes, const char* where, const Argument& array) {
    if (bytes != 0)
      all.push_back(fmt::format("{} bytes were written {} {}", bytes, where, array.name));
    check.stray_bytes += bytes;
  };
  for (const auto& array : present(arrays_)) {
    const Argument& argument = array->argument;
    add(array->buffer.stray_bytes(), "outside", argument);
    if (array->of_reference)
      add(array->of_reference->stray_bytes(), "by the reference kernel outside", argument);
    if (argument.is_output || argument.is_scratch) continue;
    array->buffer.data().download(array->got.bytes);
    add(differing_bytes(array->got.bytes, array->filled->bytes), "into the input", argument);
  }
  return all;
}

}  // namespace kerngauge::suites::kernel
