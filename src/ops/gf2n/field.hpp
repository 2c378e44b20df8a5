// A field or ring on a device: an engine, and the operations that take more than its launches.
#pragma once

#include <kerngauge/polynomial.hpp>

#include "ops/gf2n/engine.hpp"
#include "system/lazy.hpp"

namespace kerngauge::ops::gf2n {

/// Each operation makes a new array on the default stream, and takes empty ones too.
class Field {
 public:
  Field(std::shared_ptr<const Engine> engine, bool ring);

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] bool is_ring() const { return ring_; }
  [[nodiscard]] std::string name() const;

  [[nodiscard]] Buffer allocate(std::uint64_t count) const;
  [[nodiscard]] Buffer zeros(std::uint64_t count) const;

  [[nodiscard]] Buffer inverse(const Buffer& a) const;
  [[nodiscard]] Buffer power(const Buffer& a, const Exponent& exponent) const;
  [[nodiscard]] Buffer square_root(const Buffer& a) const;
  [[nodiscard]] Buffer trace(const Buffer& a) const;
  [[nodiscard]] Buffer reduce(const Buffer& polynomials, std::uint64_t width) const;

 private:
  [[noreturn]] void throw_for_non_unit(const Buffer& a, const Buffer& results) const;

  std::shared_ptr<const Engine> engine_;
  Stream stream_;
  bool ring_;
  mutable system::Lazy<std::optional<Buffer>> root_of_x_;
  mutable system::Lazy<Buffer> traces_;
};

/// "GF(2^n) modulo ..." or "the ring modulo ...".
std::string name_of(const Modulus& modulus, bool ring);

}  // namespace kerngauge::ops::gf2n
