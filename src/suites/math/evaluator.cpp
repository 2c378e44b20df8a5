#include "suites/math/evaluator.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "ops/shape.hpp"
#include "suites/math/evaluate.cl.hpp"
#include "suites/twins.hpp"

namespace kerngauge::suites::math {

Bytes packed(const Format& format, std::span<const Bits> numbers) {
  Bytes bytes(numbers.size() * format.bytes);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    std::memcpy(&bytes[i * format.bytes], &numbers[i], format.bytes);
  return bytes;
}

std::vector<Bits> unpacked(const Format& format, ConstByteSpan bytes) {
  std::vector<Bits> numbers(bytes.size() / format.bytes);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    std::memcpy(&numbers[i], &bytes[i * format.bytes], format.bytes);
  return numbers;
}

device::Program Evaluator::program_of(const Variant& variant, const DeviceInfo& device) {
  return variant.program("evaluate", embedded::suites_math_evaluate,
                         ops::block_threads(device, {}, 256));
}

Evaluator::Evaluator(const Variant& variant, Stream stream)
    : variant_(variant),
      stream_(std::move(stream)),
      program_(program_of(variant, stream_.device().info())) {}

void Evaluator::enqueue(const Buffer& starts, const Buffer& results, std::uint32_t row_bits) const {
  const auto columns = static_cast<std::uint32_t>(starts.size() / variant_.format.bytes /
                                                  variant_.function->arity());
  const std::uint64_t blocks =
      divide_up(std::uint64_t{columns} / variant_.width << row_bits, program_.block);
  run_either(
      stream_, {program_, ops::grid_blocks(stream_.device().info(), {}, blocks, 64)},
      [&](auto... arguments) { evaluate_natively(*variant_.native, arguments...); }, starts,
      results, columns, row_bits);
}

std::vector<Call> Evaluator::in_order(std::span<const Arguments> all) const {
  const Format& format = variant_.format;
  const std::size_t columns = round_up(all.size(), variant_.width);
  std::vector<Bits> starts(variant_.function->arity() * columns);
  for (std::size_t i = 0; i < starts.size(); ++i)
    starts[i] = all[i % columns % all.size()][i / columns];
  const Buffer out(stream_.device(), columns * format.bytes);
  stream_.fill(out, 0xa5);
  const Buffer in(stream_.device(), packed(format, starts));
  enqueue(in, out, 0);
  stream_.finish();
  const std::vector<Bits> results = unpacked(format, out.download());
  std::vector<Call> calls(all.size());
  for (std::size_t i = 0; i < calls.size(); ++i) calls[i] = {all[i], results[i]};
  return calls;
}

std::vector<Call> Evaluator::among_strangers(std::span<const Arguments> all,
                                             std::uint64_t seed) const {
  std::mt19937_64 chance(seed);
  std::vector<std::size_t> places(all.size() + all.size() / 4 + variant_.width);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::shuffle(places, chance);
  std::vector<Arguments> mixed(places.size());
  for (std::size_t i = 0; i < places.size(); ++i)
    mixed[places[i]] = i < all.size() ? all[i] : Arguments{chance(), chance()};
  const std::vector<Call> everyone = in_order(mixed);
  std::vector<Call> calls(all.size());
  for (std::size_t i = 0; i < calls.size(); ++i) calls[i] = everyone[places[i]];
  return calls;
}

std::vector<Call> Evaluator::spoiling_vector(const Arguments& arguments) const {
  const Judge judge = variant_.judge();
  const std::size_t width = variant_.width;
  if (judge(in_order({&arguments, 1})[0]).over_bound) return {};
  constexpr std::size_t tries = 1024;
  std::mt19937_64 chance;
  std::vector<Arguments> all(tries * width);
  for (Arguments& stranger : all)
    stranger = {chance() & judge.format.all_ones(), chance() & judge.format.all_ones()};
  for (std::size_t i = 0; i < tries; ++i) all[i * width + i % width] = arguments;
  const std::vector<Call> calls = in_order(all);
  for (std::size_t i = 0; i < tries; ++i) {
    const auto vector = std::span(calls).subspan(i * width, width);
    if (judge(vector[i % width]).over_bound) return {vector.begin(), vector.end()};
  }
  return {};
}

}  // namespace kerngauge::suites::math
