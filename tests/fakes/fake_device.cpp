#include "fakes/fake_device.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "ops/aes/aes_kernel.hpp"
#include "system/sizes.hpp"

namespace kerngauge::test {
namespace {

using namespace device;

struct FakeMarker final : Marker {
  Seconds since(Marker& start) override {
    const Seconds time = real->since(*static_cast<FakeMarker&>(start).real);
    return timer ? Seconds(timer(time.count())) : time;
  }

  std::shared_ptr<Marker> real;
  std::function<double(double)> timer;
};

struct ExpiredGate final : Gate {
  void open() override {}
  bool timed_out() override { return true; }
};

class FakeQueue final : public Queue {
 public:
  FakeQueue(std::shared_ptr<Queue> real, Faults faults)
      : real_(std::move(real)), faults_(std::move(faults)) {}

  void upload(ConstByteSpan from, Region to) override {
    Bytes sent(from.begin(), from.end());
    if (faults_.on_upload) faults_.on_upload(sent);
    real_->upload(sent, to);
    real_->finish();
  }
  void download(Region from, ByteSpan to) override { real_->download(from, to); }
  void copy(Region from, Region to) override { real_->copy(from, to); }
  void fill(Region region, std::uint8_t value) override {
    if (faults_.on_fill) faults_.on_fill(region.size);
    real_->fill(region, value);
  }
  void launch(Kernel& kernel, unsigned grid, const Arguments& arguments) override {
    if (faults_.on_launch) faults_.on_launch(grid);
    real_->launch(kernel, grid, arguments);
  }
  std::shared_ptr<Marker> mark() override {
    auto marker = std::make_shared<FakeMarker>();
    marker->real = real_->mark();
    marker->timer = faults_.timer;
    return marker;
  }
  void wait(Marker& marker) override { real_->wait(*static_cast<FakeMarker&>(marker).real); }
  void finish() override {
    real_->finish();
    if (faults_.on_finished) faults_.on_finished();
  }
  std::unique_ptr<Gate> shut_gate(Seconds timeout) override {
    if (faults_.gate_times_out) return std::make_unique<ExpiredGate>();
    return real_->shut_gate(timeout);
  }

 private:
  std::shared_ptr<Queue> real_;
  Faults faults_;
};

class FakeBackend final : public Backend {
 public:
  FakeBackend(DeviceInfo info, Device real, Faults faults)
      : Backend(std::move(info)), real_(std::move(real)), faults_(std::move(faults)) {}

  std::shared_ptr<Memory> allocate(std::size_t size) override {
    if (faults_.refuses_memory) throw OutOfMemory("the fake device is full");
    if (faults_.on_allocate) faults_.on_allocate(size);
    auto memory = real_.backend().allocate(size);
    if (faults_.on_allocated) faults_.on_allocated({memory.get(), 0, size});
    return memory;
  }
  std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t size) override {
    return real_.backend().allocate_pinned(size);
  }
  std::shared_ptr<Queue> make_queue() override {
    return std::make_shared<FakeQueue>(real_.backend().make_queue(), faults_);
  }
  std::unique_ptr<Kernel> build(const Program& program) override {
    Program changed = program;
    if (faults_.on_build) faults_.on_build(changed);
    return real_.backend().build(changed);
  }

 private:
  Device real_;
  Faults faults_;
};

}  // namespace

Device fake_device(const Device& real, const Faults& faults) {
  DeviceInfo info = real.info();
  if (faults.properties) faults.properties(info);
  return Device(std::make_shared<FakeBackend>(info, real, faults));
}

void KernelEdit::operator()(Program& program) {
  for (KernelFile& file : program.files) {
    if (file.text.find(from) != std::string::npos)
      file.text = texts.emplace_back(boost::replace_all_copy(std::string(file.text), from, to));
  }
}

void spoil_aes_table(Bytes& upload) {
  if (upload.size() == ops::aes_table_copies * KiB) upload[100] ^= 1;
}

}  // namespace kerngauge::test
