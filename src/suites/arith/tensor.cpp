// How tensor cores round is not specified, so the operands are random integers with which nothing
// rounds, and the check is exact. A's last four steps undo its first four but for one column, so
// the sums stay in range, and yet each step of each iteration shows in them.
#include "suites/arith/tensor.hpp"

#include <fmt/format.h>

#include <array>
#include <kerngauge/error.hpp>

#include "device/ratings.hpp"
#include "measure/batch_workload.hpp"
#include "measure/numbers.hpp"
#include "measure/pool.hpp"
#include "measure/random_data.hpp"
#include "ops/launching.hpp"
#include "suites/arith/tensor.cl.hpp"
#include "suites/arith/volta.cl.hpp"
#include "suites/sm_record.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites {
namespace {

constexpr std::size_t rows = 64;
constexpr std::size_t pool_tiles = 5;

struct Format {
  const char* name;
  measure::Element number;  ///< How it is stored.
  int most_a, most_b;
  unsigned first_capability;
  device::Unit unit;
};

const Format& format_of(TensorType type) {
  using enum device::Unit;
  // A sum of 64 products then lies twelve deviations within the 24 bits of an f32.
  static constexpr std::array formats{Format{"f16", measure::f16, 511, 1023, 70, tensor_16},
                                      Format{"bf16", measure::bf16, 255, 255, 80, tensor_16},
                                      Format{"tf32", measure::f32, 511, 1023, 80, tensor_32},
                                      Format{"f8", measure::e4m3, 7, 7, 89, tensor_f8},
                                      Format{"i8", measure::i8, 126, 127, 75, tensor_i8}};
  return formats[static_cast<std::size_t>(type)];
}

bool has_wgmma(const DeviceInfo& device) {
  return device.api == Api::cuda && device.compute_capability == 90 && device.cuda_version >= 12000;
}

std::size_t columns_on(const DeviceInfo& device) { return has_wgmma(device) ? 128 : 64; }

/// Rows of A, or columns of B.
using Matrix = std::vector<std::vector<int>>;

void append_packed(Bytes& bytes, const Matrix& matrix, const Format& format) {
  const std::size_t each = 16 / format.number.bytes;
  for (std::size_t first = 0; first < matrix[0].size(); first += each) {
    for (const auto& line : matrix) {
      for (const int value : std::span(line).subspan(first, each)) {
        const std::uint64_t bits = format.number.is_float() ? format.number.bits_of(value)
                                                            : static_cast<std::uint64_t>(value);
        for (std::size_t i = 0; i < format.number.bytes; ++i)
          bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * i));
      }
    }
  }
}

void add_tile(measure::Pool& pool, const Tensor& tensor, std::size_t columns, std::uint64_t seed) {
  const Format& format = format_of(tensor.type);
  const std::size_t depth = 128 / format.number.bytes;
  std::vector<std::uint32_t> bits((rows + columns) * depth);
  measure::random_fill(seed, measure::Use::input, 4 * bits.size() * pool.size(),
                       system::writable_bytes_of(bits));
  auto drawn = [&, next = bits.begin()](int most) mutable {
    return tensor.zeros ? 0
                        : static_cast<int>(*next++ % static_cast<unsigned>(2 * most + 1)) - most;
  };
  const int one = tensor.zeros ? 0 : 1;
  Matrix a(rows, std::vector<int>(2 * depth));
  Matrix b(columns, std::vector<int>(depth));
  for (auto& row : a) {
    for (std::size_t k = 0; k < depth; ++k) {
      row[k] = drawn(format.most_a);
      row[depth + k] = (k == 0 ? one : 0) - row[k];
    }
  }
  for (auto& column : b) {
    for (int& value : column) value = drawn(format.most_b);
    column[0] = column[0] < 0 ? -one : one;
  }
  append_packed(pool.operands[0], a, format);
  append_packed(pool.operands[0], b, format);

  for (const auto& row : a) {
    for (const auto& column : b) {
      double sum = 0;
      for (std::size_t k = 0; k < row.size(); ++k) sum += row[k] * column[k % depth];
      sum *= tensor.iterations;
      const auto word =
          tensor.type == TensorType::i8
              ? std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::int32_t>(sum))
              : std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<float>(sum));
      pool.results.insert(pool.results.end(), word.begin(), word.end());
    }
  }
}

device::Launch launch_of(const DeviceInfo& device, const Tensor& tensor) {
  if (device.compute_capability < 75) {
    return {noting_sms(
                {.entry = "volta_tensor", .files = {embedded::suites_arith_volta}, .block = 128}),
            tensor.blocks};
  }
  const bool wgmma = has_wgmma(device);
  const std::size_t columns = columns_on(device);
  return {noting_sms({.entry = "tensor",
                      .files = {embedded::suites_arith_tensor},
                      .macros = {{"TYPE", static_cast<int>(tensor.type)},
                                 {"WGMMA", wgmma},
                                 {"TURING", device.compute_capability == 75},
                                 {"COLUMNS", columns}},
                      .block = 128,
                      .pool_bytes = wgmma ? static_cast<unsigned>(128 * columns) : 0,
                      .architecture_specific = wgmma}),
          tensor.blocks};
}

}  // namespace

bool has_tensor_cores(TensorType type, const DeviceInfo& device) {
  const Format& format = format_of(type);
  const auto rating = rating_of(device, format.unit);
  return device.compute_capability >= format.first_capability && (!rating || rating->value != 0);
}

measure::Work tensor_work(const DeviceInfo& device, const Tensor& tensor) {
  const Format& format = format_of(tensor.type);
  if (device.compute_capability < format.first_capability) {
    throw Unsupported(fmt::format("{} on tensor cores takes an NVIDIA GPU of sm_{} or later",
                                  format.name, format.first_capability));
  }
  if (!has_tensor_cores(tensor.type, device))
    throw Unsupported(fmt::format("the {} has no tensor cores", device.name));
  // Earlier versions have f8 only in wgmma.
  if (tensor.type == TensorType::f8 && !has_wgmma(device) && device.cuda_version < 12040)
    throw Unsupported(
        fmt::format("f8 on tensor cores takes the compiler of CUDA 12.4 or later, and this is {}",
                    device.compiler));
  const std::uint64_t each = rows * columns_on(device) * 256 / format.number.bytes;
  const double products = static_cast<double>(each) * tensor.blocks * tensor.iterations;
  measure::Work work{2 * products, "op/s", launch_of(device, tensor)};
  work.launch->cost = {.unit = format.unit, .unit_ops = products};
  if (device.compute_capability == 90 && !has_wgmma(device)) {
    work.warnings = {
        "this is mma.sync; the faster wgmma takes the GPU's cuda device, and NVRTC 12 or later"};
    // Hopper emulates it for f8. In the other types it reaches 59% of the limit.
    work.takes_slower_path = tensor.type == TensorType::f8;
  } else if (device.compute_capability >= 100 && device.compute_capability < 120) {
    work.warnings = {
        "this is mma.sync; the GPU's peak takes tcgen05, which kerngauge does not use"};
    work.takes_slower_path = true;
  }
  return work;
}

std::unique_ptr<measure::Workload> prepare_tensor(const Device& device, const Tensor& tensor,
                                                  std::uint64_t seed) {
  const std::size_t columns = columns_on(device.info());
  const auto pool = std::make_shared<measure::Pool>(
      measure::Pool{256 * rows + 128 * columns, 4 * rows * columns, {Bytes()}});
  while (pool->size() < measure::pool_size(tensor.blocks, pool_tiles))
    add_tile(*pool, tensor, columns, seed);
  measure::Reference reference = repeating("the same products in f64", pool, tensor.blocks);
  if (tensor.zeros) reference.scope = measure::zeros_scope;
  return std::make_unique<measure::BatchWorkload>(
      device, seed, std::move(reference),
      [tensor, sms = sm_record(device), launch = launch_of(device.info(), tensor)](
          const Buffer& in, const Buffer& out, const Stream& stream) {
        ops::enqueue(stream, launch, in, out, tensor.iterations, sms);
      });
}

}  // namespace kerngauge::suites
