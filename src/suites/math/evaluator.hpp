// The host's side of evaluate.cl: results for the arguments that it is given.
#pragma once

#include <kerngauge/stream.hpp>
#include <span>

#include "suites/math/variant.hpp"

namespace kerngauge::suites::math {

Bytes packed(const Format& format, std::span<const Bits> numbers);
std::vector<Bits> unpacked(const Format& format, ConstByteSpan bytes);

class Evaluator {
 public:
  static device::Program program_of(const Variant& variant, const DeviceInfo& device);

  Evaluator(const Variant& variant, Stream stream);

  /// Neighbours share a vector.
  [[nodiscard]] std::vector<Call> in_order(std::span<const Arguments> all) const;
  /// Neighbours are chosen by chance, some from far outside any range: a vector's lanes can spoil
  /// one another.
  [[nodiscard]] std::vector<Call> among_strangers(std::span<const Arguments> all,
                                                  std::uint64_t seed) const;

  /// A vector in which these arguments come out over the bound, if they are right by themselves.
  [[nodiscard]] std::vector<Call> spoiling_vector(const Arguments& arguments) const;

  /// Fills `results` with 2^row_bits of them for each of `starts`, in whole vectors.
  void enqueue(const Buffer& starts, const Buffer& results, std::uint32_t row_bits) const;

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const Stream& stream() const { return stream_; }

 private:
  Variant variant_;
  Stream stream_;
  device::Program program_;
};

}  // namespace kerngauge::suites::math
