// Who makes the calls that the suite times: each adds the same two elements, again and again.
#pragma once

#include <kerngauge/gf2n.hpp>

#include "device/backend.hpp"

namespace kerngauge::suites::call {

struct Sums {
  Device device;
  std::uint64_t degree;
  std::uint64_t calls;  ///< In one launch.
  bool makes_new;       ///< Each call allocates its result.
  Bytes a, b;
  Buffer out;
};

class Caller : public device::Resource {
 public:
  /// On the default stream.
  virtual void make_calls() = 0;
  /// A caller that keeps a result of its own spoils that, and brings it to `out` for the check.
  virtual void spoil() {}
  virtual void deliver() {}
};

/// The driver's launch of a kernel that is ready, or on `cpu` the engine's own function.
std::unique_ptr<Caller> bare_caller(const Sums& sums);
std::unique_ptr<Caller> cpp_caller(const Sums& sums);
/// Throws Unsupported unless KERNGAUGE_PYTHON is set.
std::unique_ptr<Caller> python_caller(const Sums& sums);

}  // namespace kerngauge::suites::call
