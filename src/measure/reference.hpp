// The right answer for work that maps each item of its input to an item of its output.
#pragma once

#include <algorithm>
#include <functional>
#include <kerngauge/buffer.hpp>
#include <optional>
#include <string>

#include "results/results.hpp"
#include "system/sizes.hpp"

namespace kerngauge::measure {

/// Items of one size, one after another. The last may be cut short.
struct Items {
  std::uint64_t item_bytes = 1;
  std::uint64_t total_bytes = 0;

  [[nodiscard]] std::uint64_t count() const { return divide_up(total_bytes, item_bytes); }
  /// The size of `n` items from item `first` on.
  [[nodiscard]] std::uint64_t bytes(std::uint64_t first, std::uint64_t n) const {
    return std::min(n * item_bytes, total_bytes - first * item_bytes);
  }
  /// Those items, in memory that begins with item `origin`.
  template <class Byte>
  [[nodiscard]] std::span<Byte> in(std::span<Byte> memory, std::uint64_t origin,
                                   std::uint64_t first, std::uint64_t n) const {
    return memory.subspan((first - origin) * item_bytes, bytes(first, n));
  }
};

inline constexpr const char* zeros_scope = "on zeros, the check shows only that zeros were stored";

struct Reference {
  std::string name;
  /// With items of 0 bytes, the input is still uploaded, but `compute` is given none of it.
  Items input;
  Items output;
  /// The outputs for the inputs that begin with item `first`, one operand's after another's. It is
  /// called from many threads.
  std::function<void(std::uint64_t first, ConstByteSpan in, ByteSpan out)> compute;
  std::optional<std::string> scope;
  /// How many inputs there are, each laid out as `input` says.
  unsigned operands = 1;
  /// Gives an operand's items from `first` on, where random bytes will not do.
  std::function<void(unsigned operand, std::uint64_t first, ByteSpan items)> fill;
  std::optional<std::uint64_t> distinct;
  /// False where the CPU's time would say nothing.
  bool is_baseline = true;
  /// Times the CPU, where `compute` is no fair measure of it.
  std::function<results::Baseline(double amount)> baseline;

  /// The operands lie in one buffer, this far apart.
  [[nodiscard]] std::uint64_t pitch() const { return round_up(input.total_bytes, 256); }
  [[nodiscard]] std::uint64_t input_bytes() const {
    return (operands - 1) * pitch() + input.total_bytes;
  }
  [[nodiscard]] Buffer operand(const Buffer& in, unsigned index) const {
    return in.slice(index * pitch(), input.total_bytes);
  }

  /// How many items take about this much memory, going in or coming out.
  [[nodiscard]] std::uint64_t items_in(std::uint64_t bytes) const {
    return std::min(output.count(),
                    divide_up(bytes, std::max(input.item_bytes, output.item_bytes)));
  }
};

}  // namespace kerngauge::measure
