// Varying, widening and packing arrays where they lie, so that no array library has to.
#pragma once

#include "measure/calls/view.hpp"

namespace kerngauge::measure {

/// Multiplies each number of a floating-point array on the device by a factor of its own. `set`
/// decides how far below 1 those reach, and set 0 is left as it is.
void vary(const Store& array, std::uint64_t seed, unsigned set, const Stream& stream);

/// A copy in f64 of a floating-point array on the device.
Store widened(const Store& array, const Stream& stream);

/// Whether the view's span holds just its elements, with the last index running fastest.
bool is_packed(const Layout& layout);
/// Copies the elements of a view on the device to `to`, in that order. `cpu` begins at the end, so
/// that a thread which is still writing the view cannot stay ahead of the copy.
void pack(const View& view, const Buffer& to, const Stream& stream);
/// The elements of any view in that order, on the host.
Values packed_on_host(const View& view, const Stream& stream);

}  // namespace kerngauge::measure
