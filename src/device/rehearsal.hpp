// A stand-in for a device, which runs nothing and holds no memory. An operation of many launches is
// played through on it to learn its kernels and its cost without opening the real one.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "device/backend.hpp"

namespace kerngauge::device {

class Rehearsal final : public Backend {
 public:
  using Backend::Backend;

  /// The last launch of each kernel, with the cost of all its launches.
  [[nodiscard]] std::vector<Launch> launches() const;
  /// All that was allocated, freed or not.
  [[nodiscard]] std::uint64_t allocated_bytes() const { return allocated_bytes_; }

  std::shared_ptr<Memory> allocate(std::size_t size) override;
  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) override;
  std::shared_ptr<Queue> make_queue() override;
  std::unique_ptr<Kernel> build(const Program& program) override;
  void enqueue(Queue& queue, const Launch& launch, const Arguments& arguments) override;

 private:
  std::map<std::string, Launch> launches_;
  std::uint64_t allocated_bytes_ = 0;
};

/// The launches of `play` on a rehearsal of a device. One that runs no kernels has none to learn.
std::vector<Launch> rehearse(const DeviceInfo& info,
                             const std::function<void(const Device&)>& play);

}  // namespace kerngauge::device
