// The launch of add.cl.
#pragma once

#include <kerngauge/stream.hpp>

#include "ops/shape.hpp"

namespace kerngauge::ops::gf2n {

struct XorShape {
  Shape shape;
  unsigned passes = 1;  ///< Of each thread's loop, unless the shape has a grid.
  unsigned thread_words = 2;
  unsigned word_bits = 64;
};

Launch xor_launch(const DeviceInfo& device, std::uint64_t bytes, const XorShape& shape = {});

/// The three have one size, and start on multiples of 16 bytes.
void enqueue_xor(const Buffer& a, const Buffer& b, const Buffer& out, const Stream& stream,
                 const XorShape& shape = {});

}  // namespace kerngauge::ops::gf2n
