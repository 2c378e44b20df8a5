// The native twins of loop.cl and evaluate.cl, which call a function through its address.
#pragma once

#include <kerngauge/buffer.hpp>
#include <string_view>

#include "device/cpu/isa.hpp"

namespace kerngauge::suites::math {

/// A function of whole vectors of a level, which at the portable one are single numbers.
struct Callee {
  device::cpu::Level level;
  unsigned bytes;
  unsigned arity;
  void* address = nullptr;
  bool in_libm = false;

  [[nodiscard]] unsigned width() const;
  /// Those that are only operators, and `nothing`; null for any other name.
  [[nodiscard]] void* own(std::string_view name) const;
};

/// What loop.cl has as macros and arguments. There is one chain, and one step in a turn.
struct NativeLoop {
  std::uint32_t items;
  bool latency;
  const std::uint8_t* in;
  std::uint8_t* out;
  std::uint32_t visits;
  std::uint32_t turns;
  std::uint64_t stride;
  bool is_replay;
};

/// One level's code for one type.
struct Twins {
  unsigned width;
  void* (*own)(std::string_view name, unsigned arity);
  void (*loop)(const Callee& callee, const NativeLoop& loop, std::uint64_t thread);
  void (*evaluate)(const Callee& callee, ConstByteSpan starts, ByteSpan results, std::size_t column,
                   std::uint32_t row_bits);
};

void loop_natively(const Callee& callee, const NativeLoop& loop, std::uint64_t threads);
void evaluate_natively(const Callee& callee, ConstByteSpan starts, ByteSpan results,
                       std::uint32_t columns, std::uint32_t row_bits);

}  // namespace kerngauge::suites::math
