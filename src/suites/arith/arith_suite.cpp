#include "suites/arith/arith_suite.hpp"

#include <fmt/format.h>

#include "suites/arith/chains.hpp"
#include "suites/arith/tensor.hpp"
#include "suites/axes.hpp"
#include "suites/launch_axes.hpp"

namespace kerngauge::suites {
namespace {

using results::number;
using results::says;

std::vector<Params> sweep(const DeviceInfo& /*device*/, const Params& /*quick*/) {
  return {{{"operands", "zeros"}}};
}

Chains chains_from(Type type, Arithmetic arithmetic, const DeviceInfo& device,
                   const Params& params) {
  const ops::Shape shape = shape_from(params);
  const unsigned block = block_threads(device, shape, 256);
  // The same number of blocks for each unit, so that all end together.
  const std::uint64_t grid =
      shape.grid.value_or(device.compute_units * divide_up(device.is_gpu ? 2048 : 256, block));
  const unsigned chunks_a_thread =
      device.is_gpu && (type == Type::f32 || type == Type::i32) ? 2 : 4;
  return {.type = type,
          .arithmetic = arithmetic,
          .chunks = grid * block * chunks_a_thread,
          .chunks_a_thread = chunks_a_thread,
          // On a GPU, 1,024 instructions to the loop's own three.
          .steps = !device.is_gpu      ? 8U
                   : type == Type::f16 ? 64U
                                       : 128U,
          .iterations = static_cast<std::uint32_t>(number(params, "iterations")),
          .zeros = says(params, "operands", "zeros"),
          .shape = shape};
}

Resource unit_probed(Type type, Arithmetic arithmetic) {
  if (type == Type::i32)
    return arithmetic == Arithmetic::add ? Resource::i32_add : Resource::i32_multiply;
  return type == Type::f16 ? Resource::f16 : type == Type::f32 ? Resource::f32 : Resource::f64;
}

Benchmark declare(const char* operation, Arithmetic arithmetic, const char* type_name, Type type) {
  const auto iterations = [=](const DeviceInfo& device, const Params&) -> std::uint64_t {
    return device.is_gpu && type != Type::f32 ? 512 : 1024;
  };
  return {
      .name = fmt::format("arith/{}-{}", operation, type_name),
      .summary = fmt::format("chains of {} in {}{}", operation, type_name,
                             arithmetic == Arithmetic::fma ? "; each is two ops" : ""),
      .axes = with_shape_axes({one_of("operands", {"random", "zeros"}),
                               {.name = "iterations", .most = 1U << 14, .fallback = iterations}}),
      .sweep = sweep,
      .work =
          [=](const DeviceInfo& device, const Params& params) {
            return chains_work(device, chains_from(type, arithmetic, device, params));
          },
      .prepare =
          [=](const Device& device, const Params& params, std::uint64_t seed) {
            return prepare_chains(device, chains_from(type, arithmetic, device.info(), params),
                                  seed);
          },
      .on = type == Type::f16 ? On::kernels : On::any,
      .has_hardware =
          [=](const DeviceInfo& device) {
            return type == Type::f16 ? device.has_f16 : type != Type::f64 || device.has_f64;
          },
      .probes = unit_probed(type, arithmetic)};
}

Tensor tensor_from(TensorType type, const DeviceInfo& device, const Params& params) {
  return {.type = type,
          .blocks = shape_from(params).grid.value_or(3 * device.compute_units),
          .iterations = static_cast<std::uint32_t>(number(params, "iterations")),
          .zeros = says(params, "operands", "zeros")};
}

Benchmark declare(const char* type_name, TensorType type) {
  return {.name = fmt::format("arith/tensor-{}", type_name),
          .summary = fmt::format(
              "products of {} tiles on tensor cores; a multiply and an add are two ops", type_name),
          .axes = {one_of("operands", {"random", "zeros"}),
                   {.name = "iterations",
                    .most = Tensor::most_iterations,
                    .fallback = always(std::uint64_t{1024})},
                   grid_axis()},
          .sweep = sweep,
          .work =
              [=](const DeviceInfo& device, const Params& params) {
                return tensor_work(device, tensor_from(type, device, params));
              },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                return prepare_tensor(device, tensor_from(type, device.info(), params), seed);
              },
          .on = On::kernels,
          .has_hardware = std::bind_front(has_tensor_cores, type),
          .traits = {Trait::tensor}};
}

}  // namespace

Catalog arith_suite() {
  Catalog suite;
  for (const auto& [type_name, type] :
       {std::pair{"f16", Type::f16}, {"f32", Type::f32}, {"f64", Type::f64}, {"i32", Type::i32}}) {
    for (const auto& [name, arithmetic] :
         {std::pair{"add", Arithmetic::add}, {"mul", Arithmetic::mul}, {"fma", Arithmetic::fma}}) {
      suite.push_back(declare(name, arithmetic, type_name, type));
    }
  }
  using enum TensorType;
  for (const auto& [name, type] :
       {std::pair{"f16", f16}, {"bf16", bf16}, {"tf32", tf32}, {"f8", f8}, {"i8", i8}}) {
    suite.push_back(declare(name, type));
  }
  return suite;
}

}  // namespace kerngauge::suites
