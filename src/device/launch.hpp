// One launch of a kernel, as far as it can be known without opening the device.
#pragma once

#include "device/program.hpp"

namespace kerngauge::device {

/// A part of a compute unit that work can saturate. Tensor cores go by the type of a factor, and
/// sum in 32 bits.
enum class Unit : std::uint8_t {
  f16,
  f32,
  f64,
  i32_add,
  i32_multiply,
  special_function,
  tensor_32,
  tensor_16,
  tensor_f8,
  tensor_i8,
  tensor_bit,
  look_up,
  logic,
  carryless
};

constexpr bool is_tensor(Unit unit) { return unit >= Unit::tensor_32 && unit <= Unit::tensor_bit; }

/// The least work that the algorithm must do. The measuring code turns it into a limit.
struct Cost {
  double look_ups = 0;       ///< Four-byte reads of shared memory that depend on the data.
  double logic_ops = 0;      ///< Gates, permutes and rotations, which only the logic pipe can do.
  double carryless_ops = 0;  ///< `clmad`s, each half of a carry-less product of 64-bit words.
  double memory_bytes = 0;   ///< Read plus written.
  Unit unit = Unit::f32;
  double unit_ops = 0;
  /// Tensor cores may then sum in f16, which is twice as fast on some cards. A user's kernel may.
  bool may_sum_in_f16 = false;

  Cost& operator+=(const Cost& other) {
    look_ups += other.look_ups;
    logic_ops += other.logic_ops;
    carryless_ops += other.carryless_ops;
    memory_bytes += other.memory_bytes;
    unit_ops += other.unit_ops;
    return *this;
  }
};

struct Launch {
  Program program;
  unsigned grid = 1;
  Cost cost;
  /// Lets the device start this launch while the one before it still runs, which hides most of the
  /// gap between them. The kernel must begin with `kg_take_turn`.
  bool starts_early = false;
};

}  // namespace kerngauge::device
