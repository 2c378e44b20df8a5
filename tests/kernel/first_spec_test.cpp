// `kerngauge kernel --init`.
#include <rapidcheck.h>

#include "kernel/running.hpp"
#include "kernel/specs.hpp"
#include "suites/kernel/configuration.hpp"
#include "suites/kernel/first_spec.hpp"
#include "suites/kernel/read_spec.hpp"

namespace kerngauge::test {
namespace {

using testing::HasSubstr;

KERNEL_COMMAND_ON(kernel_devices(), FirstSpec);

TEST_P(FirstSpec, FitsTheSignatureAndLacksOnlyTheAnswer) {
  write_file(box / "jobs.cl", std::string(embedded::kernel_jobs.text));
  std::filesystem::create_directory(box / "specs");
  ASSERT_EQ(box.run("kerngauge kernel --init jobs.cl --kernel keep specs/k.toml").status, 0);
  expect_refusal(run("specs/k.toml"), "nothing checks the output");
  write_file(box / "specs/k.toml", read_file(box / "specs/k.toml") + "expect = \"x\"\n");
  EXPECT_THAT(run("specs/k.toml --set n=100").statuses(), testing::ElementsAre("ok"));
}

TEST(FirstSpecs, NeverReplaceAFileAndNameTheKernels) {
  const Sandbox box;
  write_look_up(box);
  expect_refusal(box.run("kerngauge kernel --init k.cu k.toml"),
                 "cannot make 'k.toml': File exists");
  EXPECT_EQ(read_file(box / "k.toml"), look_up_spec);
  expect_refusal(box.run("kerngauge kernel --init k.cu --kernel absent"),
                 "it has look_up, copy_view, shift");
  EXPECT_THAT(box.run("kerngauge kernel --init k.cu").out, HasSubstr("kernel = \"look_up<{T}>\""));
}

TEST(FirstSpecs, FollowTypedefsTemplatesStructsAndMacros) {
  const Sandbox box;
  write_file(box / "k.cu", R"(
#ifndef tile_size
#define tile_size 4
#endif
#define TAPS 5
typedef double real;
struct alignas(16) Box { char a, b; real c[2][2]; };
__constant__ float2 taps[TAPS];
// __global__ void no(int a) {}
namespace outer { template <typename T, int N = 8> static __global__ void __launch_bounds__(N * 2)
f(const real* __restrict__ x, T* n, Box box, float4 v, long unsigned int, bool i) { n[blockIdx.y] = 0; } })");
  write_file(box / "k.toml", suites::kernel::first_spec(box / "k.cu", {}, box / "."));
  const auto spec = suites::kernel::read_spec(box / "k.toml");
  EXPECT_EQ(spec.steps[0].kernel, "outer::f<float, 8>");
  EXPECT_EQ(spec.steps[0].global.size(), 2);
  EXPECT_TRUE(spec.axes.at(1).is_macro && spec.axes[1].name == "tile_size");
  EXPECT_FALSE(spec.axes.at(3).is_macro) << "a macro N would replace the template's parameter";
  ASSERT_EQ(spec.arguments.size(), 7);
  EXPECT_TRUE(spec.arguments[0].array()->is_input() &&
              spec.arguments[0].array()->type == measure::f64);
  EXPECT_TRUE(spec.arguments[1].array()->is_output);
  const auto made = suites::kernel::Configurer(spec).configure({{"n", 4U}, {"tile_size", 1U}});
  std::vector<std::size_t> sizes;
  for (const auto& argument : made.arguments)
    sizes.push_back(argument.count + argument.value.size());
  EXPECT_THAT(sizes, testing::ElementsAre(16, 16, 48, 16, 8, 1, 10));
}

TEST(FirstSpecs, ComeOrAreRefusedWhateverTheSource) {
  const Sandbox box;
  const std::vector<std::string> pieces{"__global__ ",
                                        "void ",
                                        "f",
                                        "(",
                                        ")",
                                        "{",
                                        "}",
                                        "[",
                                        "]",
                                        "<",
                                        ">",
                                        ",",
                                        ";",
                                        "=",
                                        "*",
                                        "template",
                                        "struct ",
                                        "typedef ",
                                        "namespace ",
                                        "__constant__ ",
                                        "__attribute__",
                                        "#define ",
                                        "\n",
                                        "\"",
                                        "/*",
                                        "int "};
  EXPECT_TRUE(rc::check([&] {
    std::string code(embedded::kernel_variables);
    for (int edits = 0; edits < 20; ++edits)
      code.replace(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, code.size())), 3,
                   *rc::gen::elementOf(pieces));
    write_file(box / "k.cu", code);
    try {
      RC_ASSERT(suites::kernel::first_spec(box / "k.cu", {}, {}).find("\nkernel = ") !=
                std::string::npos);
    } catch (const InvalidArgument& refusal) {
      RC_ASSERT(std::string(refusal.what()).ends_with("defines no kernel"));
    }
  }));
}

}  // namespace
}  // namespace kerngauge::test
