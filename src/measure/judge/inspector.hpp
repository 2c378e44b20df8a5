// Comparing arrays where they lie. What a device cannot do, the host does in pieces.
#pragma once

#include "device/program.hpp"
#include "measure/judge/store.hpp"
#include "measure/judge/tally.hpp"

namespace kerngauge::measure {

/// What an output should hold, and what a survey found in that.
struct Answer {
  Store values;
  Element output_type;
  Tally survey;
  /// The survey's squares and sums, and a tally's squares, are of numbers times this.
  double scale = 1;
  /// Unless it is 0, values of this size or more are a mask, such as -1e9 among scores. They would
  /// drown the other values, so each is judged by itself and the survey leaves them out.
  double mask = 0;

  /// The root of the mean square of the answer's numbers.
  [[nodiscard]] double rms() const { return root_mean(survey.squares); }
  [[nodiscard]] double rms_error(const Tally& tally) const {
    return root_mean(tally.error_squares);
  }

 private:
  [[nodiscard]] double root_mean(double squares) const {
    return std::sqrt(squares / static_cast<double>(std::max<std::uint64_t>(survey.numbers, 1))) /
           scale;
  }
};

/// Each call comes after the stream's earlier work, and those that give a result wait for it.
class Inspector {
 public:
  explicit Inspector(Stream stream);

  /// The kernels that it launches on this device.
  static std::vector<device::Program> programs(const DeviceInfo& device);

  /// The survey's `junk` counts the elements that are the byte `junk` throughout.
  [[nodiscard]] Answer survey(Store values, const Element& output_type,
                              std::uint8_t junk = 0) const;
  /// With no output, it tallies one of zeros.
  [[nodiscard]] Tally tally(const std::optional<Store>& output, const Answer& answer,
                            const Bounds& bounds) const;
  /// The places of the first `most` elements that are out of bounds.
  [[nodiscard]] std::vector<std::uint64_t> first_wrong(const Store& output, const Answer& answer,
                                                       const Bounds& bounds,
                                                       std::size_t most) const;

  /// How many bytes differ in each pair. The two of a pair have one type and size.
  [[nodiscard]] std::vector<std::uint64_t> differences(
      std::span<const std::pair<Store, Store>> pairs) const;
  /// Reads a buffer, which brings it into the cache.
  void touch(const Buffer& buffer) const;
  /// Fills the device's shared memory with this byte.
  void scrub(std::uint8_t junk) const;

 private:
  [[nodiscard]] Tally run(const Store& output, const Store& answer,
                          const dialect::KgTask& task) const;
  void flag_difference(const Buffer& a, const Buffer& b) const;

  Stream stream_;
  Buffer of_blocks_;
  Buffer flag_;
};

}  // namespace kerngauge::measure
