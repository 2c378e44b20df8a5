#include "device/rehearsal.hpp"

#include <kerngauge/error.hpp>

namespace kerngauge::device {
namespace {

struct IdleMarker final : Marker {
  Seconds since(Marker& /*start*/) override { return {}; }
};

struct IdleQueue final : Queue {
  void upload(ConstByteSpan /*from*/, Region /*to*/) override {}
  void download(Region /*from*/, ByteSpan /*to*/) override {
    throw Unsupported("a rehearsal has no results");
  }
  void copy(Region /*from*/, Region /*to*/) override {}
  void fill(Region /*region*/, std::uint8_t /*value*/) override {}
  void launch(Kernel& /*kernel*/, unsigned /*grid*/, const Arguments& /*arguments*/) override {}
  std::shared_ptr<Marker> mark() override { return std::make_shared<IdleMarker>(); }
  void wait(Marker& /*marker*/) override {}
  void finish() override {}
  std::unique_ptr<Gate> shut_gate(Seconds /*timeout*/) override {
    throw Unsupported("a rehearsal cannot be timed");
  }
};

}  // namespace

std::vector<Launch> Rehearsal::launches() const {
  std::vector<Launch> all;
  for (const auto& [name, launch] : launches_) all.push_back(launch);
  return all;
}

std::shared_ptr<Memory> Rehearsal::allocate(std::size_t size) {
  allocated_bytes_ += size;
  return std::make_shared<Memory>();
}

std::shared_ptr<std::uint8_t> Rehearsal::allocate_pinned(std::size_t /*size*/) {
  throw Unsupported("a rehearsal holds no memory");
}

std::shared_ptr<Queue> Rehearsal::make_queue() { return std::make_shared<IdleQueue>(); }

std::unique_ptr<Kernel> Rehearsal::build(const Program& /*program*/) {
  throw Unsupported("a rehearsal compiles nothing");
}

void Rehearsal::enqueue(Queue& /*queue*/, const Launch& launch, const Arguments& /*arguments*/) {
  Launch& kept = launches_[identity(launch.program)];
  const Cost earlier = kept.cost;
  kept = launch;
  kept.cost += earlier;
}

std::vector<Launch> rehearse(const DeviceInfo& info,
                             const std::function<void(const Device&)>& play) {
  if (!runs_kernels(info)) return {};
  const auto rehearsal = std::make_shared<Rehearsal>(info);
  play(Device(rehearsal));
  return rehearsal->launches();
}

}  // namespace kerngauge::device
