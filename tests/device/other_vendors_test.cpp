// Every portable kernel compiles for AMD's GPUs, and to the SPIR-V that Intel's and others take.
#include <fmt/format.h>

#include <regex>
#include <set>

#include "device/compile_cache.hpp"
#include "device/opencl/fill.cl.hpp"
#include "device/rehearsal.hpp"
#include "measure/calls/reshape.cl.hpp"
#include "measure/flush.cl.hpp"
#include "measure/formats.cl.hpp"
#include "measure/judge/inspector.hpp"
#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/field.hpp"
#include "ops/gf2n/matrix/kernel_product.hpp"
#include "run/plan.hpp"
#include "run/programs.hpp"
#include "suites/catalog.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"
#include "support/source_tree.hpp"
#include "system/threads.hpp"

namespace kerngauge::test {
namespace {

DeviceInfo other_gpu(unsigned block_threads) {
  return {.id = "opencl:0",
          .api = Api::opencl,
          .is_gpu = true,
          .compute_units = 64,
          .max_block_threads = block_threads,
          .memory_bytes = 16 * GiB,
          .max_buffer_bytes = 4 * GiB,
          .cache_bytes = 4 * MiB,
          .local_bytes = 64 * KiB,
          .has_f16 = true,
          .has_f64 = true,
          .opencl_c_version = 200};
}

/// The library's calls that no benchmark makes.
void call_the_rest_of_gf2n(const Device& device) {
  const Buffer a(device, 512);
  const Stream stream = Stream::default_of(device);
  for (const std::uint64_t n : {128, 4096}) {
    const auto engine = make_engine(
        device,
        ops::gf2n::Modulus(ops::gf2n::sum_of_powers(std::array<std::uint64_t, 3>{n, 1, 0}), true),
        {.clmul = true});
    engine->add(a, a, a, stream);
    engine->dot(a, a, a, stream);
    const Buffer many(device, 64 * MiB);
    if (n == 128) engine->invert(ops::gf2n::InverseMethod::batch, many, many, a, stream);
    engine->unzip(a, a, a, stream);
    engine->parity(a, a, a, stream);
    engine->digits(a, 1, 1, a, stream);
    engine->find_bits(a, 0, a, stream);
    engine->pick(a, a, 0, a, stream);
    engine->multiply_add(a, a, a, stream);
    engine->multiply_matrices({a, a, a, 1, 1, 1}, stream);
  }
  const GF2n bytes(8, device);
  ops::gf2n::KernelMatrixProduct(bytes.implementation().engine(), false, {})
      .by_planes({a, a, a, 1, 1, 1}, stream);
}

/// Short of a full run, there is one of each kernel.
std::vector<device::Program> all_programs(const DeviceInfo& gpu) {
  const suites::Catalog catalog = suites::catalog();
  run::Benchmarks benchmarks;
  for (const suites::Benchmark& benchmark : catalog) benchmarks.push_back(&benchmark);
  auto programs =
      run::programs_of(catalog, gpu, run::make_plan(benchmarks, {gpu}, {}, true)[0].rows);
  std::ranges::move(measure::Inspector::programs(gpu), std::back_inserter(programs));
  for (const device::Launch& launch : device::rehearse(gpu, call_the_rest_of_gf2n))
    programs.push_back(launch.program);
  programs.insert(programs.end(),
                  {{"fill", {embedded::device_opencl_fill}},
                   {"read_through", {embedded::measure_flush}},
                   {"convert", {embedded::measure_formats, embedded::measure_calls_reshape}},
                   {"gather", {embedded::measure_formats, embedded::measure_calls_reshape}}});
  std::set<std::string> seen;
  std::erase_if(programs, [&](const device::Program& program) {
    return !seen.insert(full_run() ? identity(program) : program.entry).second;
  });
  return programs;
}

/// `build` turns k.cl into a checked binary. What has passed once is noted in the compile cache.
void expect_all_to_compile(const DeviceInfo& gpu, const char* tools, const std::string& build) {
  const Outcome versions =
      Sandbox().run(fmt::format("for tool in {}; do $tool --version || exit; done", tools));
  if (versions.status != 0) GTEST_SKIP() << "it needs " << tools;
  const std::vector<device::Program> programs = all_programs(gpu);
  system::in_parallel(programs.size(), 1, [&](std::uint64_t i, std::uint64_t /*one*/) {
    const std::string source = source_text(programs[i], gpu);
    const std::string command = fmt::format("flags='-x cl -cl-std=CL1.2 -O2 -c {}'; {}",
                                            fmt::join(programs[i].options, " "), build);
    const device::CacheEntry passed(device::cache_folder(), {source, command, versions.out});
    if (passed.load()) return;
    const Sandbox box;
    write_file(box / "k.cl", source);
    const Outcome outcome = box.run(command);
    EXPECT_EQ(outcome.status, 0) << describe(programs[i]) << "\n" << outcome.err.substr(0, 2000);
    if (outcome.status == 0) passed.store("passed");
  });
}

// A driver may print a warning, and the library must print nothing.
TEST(OtherVendors, EveryKernelCompilesForAmdgcn) {
  expect_all_to_compile(
      other_gpu(256), "clang-19",
      "for gpu in gfx90a gfx1100; do clang-19 $flags -Werror --target=amdgcn-amd-amdhsa "
      "-mcpu=$gpu -nogpulib k.cl || exit; done");
}

TEST(OtherVendors, EveryKernelCompilesToValidSpirv) {
  expect_all_to_compile(
      other_gpu(1024), "clang-15 llvm-spirv-15 spirv-val",
      "clang-15 $flags -O0 --target=spir64 -Xclang -no-opaque-pointers "
      "-emit-llvm k.cl && llvm-spirv-15 --spirv-max-version=1.2 k.bc && spirv-val k.spv");
}

TEST(OtherVendors, AreGivenEveryKernelThatIsNotNvidiasAlone) {
  std::set<std::string> known{"gate",       "kerngauge_mark", "tensor",  "volta_tensor",
                              "cycles_mma", "cycles_shuffle", "KG_ENTRY"};
  for (const device::Program& program : all_programs(other_gpu(256))) known.insert(program.entry);
  const std::regex kernel(R"(\nKG_KERNEL (\w+))");
  std::set<std::string> written;
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    const std::string text = file.path().extension() == ".cl" ? read_file(file) : "";
    for (std::sregex_iterator match(text.begin(), text.end(), kernel), end; match != end; ++match)
      written.insert((*match)[1]);
  }
  EXPECT_GT(written.size(), 40);
  EXPECT_THAT(written, testing::IsSubsetOf(known));
}

}  // namespace
}  // namespace kerngauge::test
