// What an older NVRTC cannot do, or does less exactly.
#include "device/cuda/cuda.hpp"
#include "suites/math/variant.hpp"
#include "support/devices.hpp"
#include "support/measuring.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

DeviceInfo under_nvrtc(unsigned capability, unsigned version) {
  DeviceInfo gpu = device::cuda::typical_device(capability);
  gpu.cuda_version = version;
  return gpu;
}

TEST(OlderToolkits, HaveF8OnTensorCoresOnlyThroughWgmma) {
  const auto planning = [](unsigned capability, unsigned version) {
    return [=] { work_on(under_nvrtc(capability, version), "arith/tensor-f8"); };
  };
  EXPECT_THAT(planning(89, 12030), throws<Unsupported>("CUDA 12.4 or later"));
  EXPECT_THAT(planning(90, 11080), throws<Unsupported>("CUDA 12.4 or later"));
  EXPECT_NO_THROW(planning(89, 12040)());
  EXPECT_NO_THROW(planning(90, 12000)());
  EXPECT_FALSE(
      work_on(under_nvrtc(90, 11080), "arith/tensor-f16").launch->program.architecture_specific);
  DeviceInfo opencl = under_nvrtc(90, 12020);
  opencl.api = Api::opencl;
  EXPECT_THAT([&] { work_on(opencl, "arith/tensor-f8"); },
              throws<Unsupported>("CUDA 12.4 or later"));
}

TEST(OlderToolkits, AreGivenNoHalvesForAGpuWithoutThem) {
  EXPECT_THAT([] { work_on(under_nvrtc(52, 11070), "arith/fma-f16"); }, throws<Unsupported>("f16"));
  EXPECT_NO_THROW(work_on(under_nvrtc(61, 11070), "arith/fma-f16"));
}

TEST(OlderToolkits, AreGivenNoInstructionOfAGpuThatTheyDoNotKnow) {
  const auto preprocessed = [](unsigned capability, unsigned version) {
    const DeviceInfo gpu = under_nvrtc(capability, version);
    const Sandbox box;
    write_file(box / "reduce.cu", source_text(work_on(gpu, "group/reduce").launch->program, gpu));
    return box.run("cpp -P -D__CUDACC__ reduce.cu").out;
  };
  using testing::HasSubstr;
  const auto does_not_wait = AllOf(HasSubstr("group_reduce"), Not(HasSubstr("griddepcontrol")));
  EXPECT_THAT(preprocessed(90, 11080), HasSubstr("griddepcontrol"));
  EXPECT_THAT(preprocessed(90, 11070), does_not_wait);
  EXPECT_THAT(preprocessed(89, 13000), does_not_wait);
}

TEST(OlderToolkits, AreHeldToTheBoundsOfTheirOwnGuides) {
  using namespace suites::math;
  const auto bound = [](std::string_view name, unsigned version) {
    const Function& function = *std::ranges::find(functions(), name, &Function::name);
    return variant_of(function, f32, "precise", 1, under_nvrtc(80, version)).rules.bound.ulp;
  };
  for (const auto& [name, before, since] :
       {std::tuple("pow", 9, 4), {"asin", 4, 2}, {"acos", 3, 2}, {"sin", 2, 2}}) {
    EXPECT_EQ(bound(name, 12000), before) << name;
    EXPECT_EQ(bound(name, 12010), since) << name;
  }
}

}  // namespace
}  // namespace kerngauge::test
