// A workload with random inputs and one output, every item of which is held against a reference.
#pragma once

#include "measure/guarded_buffer.hpp"
#include "measure/reference.hpp"
#include "measure/workload.hpp"

namespace kerngauge::measure {

/// The host holds only a chunk of the data at a time, whatever its size.
class BatchWorkload final : public Workload {
 public:
  using Operation = std::function<void(const Buffer& in, const Buffer& out, const Stream& stream)>;

  /// The inputs lie on `source`, if that is another device.
  BatchWorkload(const Device& device, std::uint64_t seed, Reference reference, Operation operation,
                const std::optional<Device>& source = {});

  void launch(const Stream& stream) override { operation_(in_, out_.data(), stream); }
  void spoil_outputs(const Stream& stream) override { out_.spoil(stream); }
  results::Check check(const Stream& stream) override;
  [[nodiscard]] std::optional<results::Transfers> transfers() const override;
  [[nodiscard]] BaselineTimer baseline() const override;

  [[nodiscard]] const Buffer& input() const { return in_; }
  [[nodiscard]] const Buffer& output() const { return out_.data(); }

 private:
  std::uint64_t seed_;
  Reference reference_;
  Operation operation_;
  Buffer in_;
  GuardedBuffer out_;
  PinnedBuffer staging_;
  results::Transfers transfers_;
};

}  // namespace kerngauge::measure
