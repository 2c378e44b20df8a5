#include "measure/calls/reshape.hpp"

#include <fmt/format.h>

#include <cstring>
#include <kerngauge/error.hpp>

#include "device/cpu/cpu.hpp"
#include "measure/calls/reshape.cl.hpp"
#include "measure/formats.cl.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace dialect {
#define KG_FUNCTION inline
#define KG_GLOBAL
#include "measure/calls/reshape.cl"
#undef KG_GLOBAL
#undef KG_FUNCTION
}  // namespace dialect

namespace {

using dialect::KgConversion;
using dialect::KgWalk;

constexpr std::uint64_t elements_a_thread = 1 << 16;

/// Sides of length 1 are dropped, and those that continue each other are joined.
KgWalk walk_of(const Layout& layout) {
  KgWalk walk{.format = layout.type, .origin = layout.origin()};
  for (std::size_t side = layout.shape.size(); side-- > 0;) {
    const std::uint64_t length = layout.shape[side];
    const auto stride = static_cast<std::uint64_t>(layout.strides[side]);
    if (length == 1) continue;
    if (const unsigned last = walk.sides - 1;
        walk.sides > 0 && stride == walk.lengths[last] * walk.strides[last]) {
      walk.lengths[last] *= length;
      continue;
    }
    if (walk.sides == KG_MOST_SIDES)
      throw Unsupported(fmt::format("an array has strides in over {} dimensions", KG_MOST_SIDES));
    walk.lengths[walk.sides] = length;
    walk.strides[walk.sides++] = stride;
  }
  return walk;
}

void each_element(std::uint64_t count, const auto& visit) {
  system::in_parallel(count, elements_a_thread, [&](std::uint64_t first, std::uint64_t size) {
    for (std::uint64_t i = first; i < first + size; ++i) visit(i);
  });
}

void launch_over(std::uint64_t count, const char* entry, const Buffer& from, const Buffer& to,
                 const auto& how, const Stream& stream) {
  using device::by_value;
  if (count == 0) return;
  const DeviceInfo& info = stream.device().info();
  const unsigned block = std::min(256U, info.max_block_threads);
  const std::uint64_t grid =
      std::min<std::uint64_t>(divide_up(count, block), 32 * info.compute_units);
  const device::Region in = from.region();
  const device::Region out = to.region();
  stream.device().backend().enqueue(
      stream.queue(),
      {{.entry = entry,
        .files = {embedded::measure_formats, embedded::measure_calls_reshape},
        .block = block},
       static_cast<unsigned>(grid)},
      {in.memory, by_value(in.offset), out.memory, by_value(out.offset), by_value(count),
       by_value(how)});
}

void convert(const Store& from, const Store& to, double depth, std::uint64_t salt,
             const Stream& stream) {
  const KgConversion how{from.type(), to.type(), depth, salt};
  if (device::runs_kernels(stream.device().info()))
    return launch_over(from.size(), "convert", *from.on_device(), *to.on_device(), how, stream);
  const std::uint8_t* const in = device::cpu::bytes(from.on_device()->region()).data();
  std::uint8_t* const out = device::cpu::bytes(to.on_device()->region()).data();
  each_element(from.size(), [=](std::uint64_t i) { kg_convert(&how, in, out, i); });
}

void pack_bytes(const Layout& layout, ConstByteSpan from, ByteSpan to) {
  if (is_packed(layout)) {
    constexpr std::size_t step = 64 * KiB;
    for (std::size_t end = to.size(); end > 0; end -= std::min(end, step))
      std::memcpy(&to[end - std::min(end, step)], &from[end - std::min(end, step)],
                  std::min(end, step));
    return;
  }
  const KgWalk walk = walk_of(layout);
  const std::uint64_t count = layout.count();
  each_element(count,
               [&](std::uint64_t i) { kg_gather(&walk, from.data(), to.data(), count - 1 - i); });
}

}  // namespace

void vary(const Store& array, std::uint64_t seed, unsigned set, const Stream& stream) {
  if (set == 0) return;
  // Steps of the golden ratio keep the sets apart even in a sum, where the factors average out.
  const double depth = 0.25 + 0.5 * std::fmod(set * 0.6180339887, 1.0);
  convert(array, array, depth, dialect::kg_mixed(dialect::kg_mixed(seed) + set), stream);
}

Store widened(const Store& array, const Stream& stream) {
  Store wide(f64, Buffer(stream.device(), array.size() * f64.bytes));
  convert(array, wide, 0, 0, stream);
  return wide;
}

bool is_packed(const Layout& layout) {
  const KgWalk walk = walk_of(layout);
  return layout.count() == 0 || walk.sides == 0 || (walk.sides == 1 && walk.strides[0] == 1);
}

void pack(const View& view, const Buffer& to, const Stream& stream) {
  const Buffer& from = *view.span.on_device();
  if (!device::runs_kernels(stream.device().info()))
    return pack_bytes(view.layout, device::cpu::bytes(from.region()),
                      device::cpu::bytes(to.region()));
  if (is_packed(view.layout)) return stream.copy(from, to);
  launch_over(view.layout.count(), "gather", from, to, walk_of(view.layout), stream);
}

Values packed_on_host(const View& view, const Stream& stream) {
  if (view.layout.count() == 0) return {view.layout.type, 0};
  Values span = view.span.read(0, view.span.size(), stream);
  if (is_packed(view.layout)) return span;
  Values values(view.layout.type, view.layout.count());
  pack_bytes(view.layout, span.bytes, values.bytes);
  return values;
}

}  // namespace kerngauge::measure
