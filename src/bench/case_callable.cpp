#include "bench/case_callable.hpp"

#include <fmt/format.h>

#include "device/cuda/cuda.hpp"
#include "device/foreign.hpp"
#include "measure/random_data.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge {
namespace {

using measure::Callee;
using measure::Store;
using measure::Values;
using Role = BenchArray::Role;

/// More than any device has, and too few for a count of bytes in f64 to wrap round.
constexpr std::uint64_t most_elements = std::uint64_t{1} << 44;

bool is_checked(const BenchArray& array) {
  return array.role == Role::output || array.role == Role::updated;
}

void require_whole(const BenchCase& what) {
  if (!what.call) throw InvalidArgument("the case has no `call`");
  if (!what.unchecked && !what.exact && !what.reference)
    throw InvalidArgument(
        "nothing checks the call; give `exact` or `reference`, or set `unchecked`");
  if (!what.unchecked && std::ranges::none_of(what.arrays, is_checked))
    throw InvalidArgument("no array has the role `output` or `updated`, so nothing can be checked");
  for (const BenchArray& array : what.arrays) {
    if (std::ranges::count(what.arrays, array.name, &BenchArray::name) > 1)
      throw InvalidArgument(fmt::format("two arrays are named '{}'", array.name));
    if (array.count > most_elements)
      throw InvalidArgument(fmt::format("the array '{}' has over 2^44 elements", array.name));
    if (array.fill && (array.role == Role::output || array.role == Role::scratch))
      throw InvalidArgument(fmt::format(
          "the array '{}' has a fill, so its role must be `input` or `updated`", array.name));
  }
}

void fill_uniformly(Values& values, std::uint64_t seed) {
  system::in_parallel(values.size(), 65536, [&](std::uint64_t first, std::uint64_t count) {
    std::vector<std::uint64_t> draws(count);
    measure::random_fill(seed, measure::Use::input, 8 * first, system::writable_bytes_of(draws));
    const measure::Element& type = values.type;
    for (std::uint64_t i = first; std::uint64_t bits : draws) {
      if (type.is_float()) bits = type.bits_of(static_cast<double>(bits >> 11) * 0x1p-52 - 1);
      measure::dialect::kg_store(type.bytes, values.bytes.data(), i++,
                                 type == measure::boolean ? bits & 1 : bits);
    }
  });
}

}  // namespace

CaseCallable::CaseCallable(const BenchCase& what, Stream stream)
    : case_(what),
      stream_(std::move(stream)),
      traits_{.has_exact = bool(what.exact), .has_reference = bool(what.reference)} {
  require_whole(what);
  if (stream_.device().info().api == Api::cuda)
    handle_ = reinterpret_cast<CudaStream>(device::cuda::handle_of(stream_));
  for (const BenchArray& array : what.arrays) {
    traits_.arguments.push_back(
        {.name = array.name,
         .layout = measure::Layout::row(measure::element_named(array.type), array.count),
         .is_written = array.role != Role::input,
         .is_filled = array.role == Role::input || array.role == Role::updated});
  }
}

std::vector<std::optional<Store>> CaseCallable::inputs(unsigned set) {
  using measure::dialect::kg_mixed;
  std::vector<std::optional<Store>> all(case_.arrays.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!traits_.arguments[i].is_filled) continue;
    const BenchArray& array = case_.arrays[i];
    Values values(traits_.arguments[i].layout.type, array.count);
    if (array.fill) {
      array.fill(case_.seed + set, values.bytes);
    } else {
      fill_uniformly(values, kg_mixed(kg_mixed(case_.seed) + set) + i);
    }
    all[i].emplace(std::move(values));
  }
  return all;
}

void CaseCallable::forget() {
  spans_.clear();
  on_host_.clear();
  arguments_.entries.clear();
}

void CaseCallable::ready(Callee callee, unsigned /*set*/, std::span<const Store> spans) {
  forget();
  callee_ = callee;
  spans_.assign(spans.begin(), spans.end());
  on_host_.reserve(spans.size());
  for (std::size_t i = 0; const Store& span : spans) {
    const Buffer& buffer = *span.on_device();
    const ByteSpan bytes =
        callee == Callee::exact
            ? on_host_.emplace_back(span.read(0, span.size(), stream_)).bytes
            : ByteSpan(static_cast<std::uint8_t*>(device::reveal(buffer)), buffer.size());
    arguments_.entries.push_back({case_.arrays[i++].name, span.type().bytes, bytes});
  }
}

Seconds CaseCallable::call() {
  const Stopwatch watch;
  if (callee_ == Callee::exact) {
    case_.exact(arguments_);
  } else {
    (callee_ == Callee::function ? case_.call : case_.reference)(arguments_, handle_);
  }
  return watch.elapsed();
}

measure::Outcome CaseCallable::outcome() {
  measure::Outcome outcome;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    if (!is_checked(case_.arrays[i])) continue;
    const Store span = callee_ == Callee::exact ? Store(on_host_[i]) : spans_[i];
    outcome.outputs.push_back(
        {case_.arrays[i].name, measure::Layout::row(span.type(), span.size()), span, i});
  }
  return outcome;
}

}  // namespace kerngauge
