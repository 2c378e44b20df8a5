// The callers within this process.
#include "ops/gf2n/field.hpp"
#include "ops/gf2n/xor.hpp"
#include "ops/launching.hpp"
#include "suites/call/caller.hpp"

namespace kerngauge::suites::call {
namespace {

class OwnCaller : public Caller {
 protected:
  explicit OwnCaller(const Sums& sums)
      : calls_(sums.calls),
        field_(GF2n::ring(sums.degree, sums.device)),
        a_(field_.from_bytes(sums.a)),
        b_(field_.from_bytes(sums.b)),
        out_(sums.out) {}

  std::uint64_t calls_;
  GF2n field_;
  GF2nArray a_, b_;
  Buffer out_;
};

class BareCaller final : public OwnCaller {
 public:
  explicit BareCaller(const Sums& sums) : OwnCaller(sums) {}

  void make_calls() override {
    const Stream& stream = field_.implementation().stream();
    const Device& on = stream.device();
    if (!device::runs_kernels(on.info())) {
      const ops::gf2n::Engine& engine = field_.implementation().engine();
      for (auto i = calls_; i != 0; --i) engine.add(a_.buffer(), b_.buffer(), out_, stream);
      return;
    }
    const std::uint64_t bytes = out_.size();
    const device::Launch launch = ops::gf2n::xor_launch(on.info(), bytes);
    device::Kernel& kernel = on.backend().kernel(launch.program);
    ops::KernelArguments arguments;
    for (const Buffer& buffer : {a_.buffer(), b_.buffer(), out_}) arguments.add(buffer);
    arguments.add(bytes);
    for (auto i = calls_; i != 0; --i) stream.queue().launch(kernel, launch.grid, arguments.all());
  }
};

class CppCaller final : public OwnCaller {
 public:
  explicit CppCaller(const Sums& sums) : OwnCaller(sums), makes_new_(sums.makes_new) {
    if (makes_new_) return;
    Stream::default_of(sums.device).fill(out_, 0);
    sum_ = field_.from_buffer(out_);
  }

  void make_calls() override {
    if (makes_new_) {
      for (auto i = calls_; i != 0; --i) sum_ = a_ + b_;
    } else {
      for (auto i = calls_; i != 0; --i) field_.add(a_, b_, sum_);
    }
  }
  void spoil() override {
    if (makes_new_) sum_ = a_;
  }
  void deliver() override {
    if (makes_new_) out_.upload(sum_.to_bytes());
  }

 private:
  bool makes_new_;
  GF2nArray sum_ = a_;
};

}  // namespace

std::unique_ptr<Caller> bare_caller(const Sums& sums) { return std::make_unique<BareCaller>(sums); }
std::unique_ptr<Caller> cpp_caller(const Sums& sums) { return std::make_unique<CppCaller>(sums); }

}  // namespace kerngauge::suites::call
