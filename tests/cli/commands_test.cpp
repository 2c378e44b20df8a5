// The program, called as a user calls it.
#include <dlfcn.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "device/cuda/nvrtc.hpp"
#include "support/devices.hpp"
#include "support/fake_gpus.hpp"

namespace kerngauge::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const std::string small_run = "kerngauge run md5 -d cpu --set count=100 --min-time 1ms";

TEST_ON(all_devices(), Program);

TEST_P(Program, MeasuresAndChecksEveryOperation) {
  const Sandbox box;
  const Outcome outcome = box.run(
      "kerngauge run cipher hash gf2n --set bytes=16KiB --set count=500 --min-time 1ms --timeout "
      "5min "
      "--json - --csv r.csv --md r.md -d " +
      GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json document = json::parse(outcome.out);
  EXPECT_EQ(document["schema"], 1);
  EXPECT_EQ(document["complete"], true);
  EXPECT_EQ(document["devices"][0]["id"], GetParam());
  ASSERT_EQ(document["results"].size(), 29);
  for (const json& row : document["results"]) {
    EXPECT_EQ(row["status"], "ok");
    EXPECT_EQ(row["check"]["checked"], row["check"]["total"]);
    EXPECT_GT(row["rate"]["value"], 0);
    if (row["benchmark"] != "hash/blake3") {
      EXPECT_GT(row["baseline"]["all_threads"], 0);
    }
    if (GetParam().starts_with("cuda")) {
      EXPECT_GT(row["kernel"]["registers"], 0);
      EXPECT_GT(row["kernel"]["occupancy"], 0);
    }
  }
  EXPECT_THAT(outcome.err, HasSubstr("29 ok."));
  EXPECT_EQ(std::ranges::count(read_file(box / "r.csv"), '\n'), 30);
  EXPECT_THAT(read_file(box / "r.md"), HasSubstr("| hash/sha256 |"));
}

TEST_P(Program, MeasuresTheMachineOrSaysWhyNot) {
  const Outcome outcome = Sandbox().run(
      "kerngauge run arith memory link gf2n/add --set bytes=16KiB --set iterations=5 --min-time "
      "1ms --timeout 5min --json - -d " +
      GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json rows = json::parse(outcome.out)["results"];
  ASSERT_GE(rows.size(), GetParam() == "cpu" ? 18 : 25);
  for (const json& row : rows) {
    const std::string name = row["benchmark"];
    if (row["status"] == "unsupported" && name == "arith/tensor-f8") continue;  // An old compiler.
    ASSERT_EQ(row["status"], "ok") << name << row["message"];
    EXPECT_EQ(row["check"]["checked"], row["check"]["total"]);
  }
  EXPECT_TRUE(rows.back()["rate"]["memory_share"].is_null()) << "no peak was measured";
}

TEST_P(Program, HoldsALaterRowAgainstTheMemorysPeak) {
  if (GetParam() == "cpu") GTEST_SKIP() << "its work has no cost in bytes";
  const Outcome outcome =
      Sandbox().run("kerngauge run gf2n/add memory/copy --min-time 1ms --json - -d " + GetParam());
  const json rows = json::parse(outcome.out)["results"];
  EXPECT_DOUBLE_EQ(
      rows[1]["rate"]["memory_share"],
      3 * 1024 * rows[1]["rate"]["value"].get<double>() / rows[0]["rate"]["value"].get<double>());
}

TEST_P(Program, DoesNotDeadlockWhicheverWayModulesLoad) {
  if (!GetParam().starts_with("cuda")) GTEST_SKIP() << "only CUDA loads modules lazily";
  for (const char* way : {"LAZY", "EAGER"}) {
    const Outcome outcome =
        Sandbox().run(fmt::format("CUDA_MODULE_LOADING={} kerngauge run md5 aes-128-ctr --set "
                                  "count=9 --set bytes=9 --min-time 1ms -d {}",
                                  way, GetParam()));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, Not(HasSubstr("gate")));
  }
}

TEST(Run, AllMeansEveryViewOfEveryDevice) {
  const Outcome outcome = Sandbox().run(small_run + " -d all --json -");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(json::parse(outcome.out)["results"].size(), devices().size());
}

TEST(Run, AWrongCallGetsOneLineAndStatusTwo) {
  for (const auto& [arguments, words] : {std::pair{"run -d gpu", "no device 'gpu'"},
                                         {"run hsah", "nearest: hash/"},
                                         {"list chiper", "nearest: cipher/"},
                                         {"run -d cpu --set block=64", "axis 'block'"},
                                         {"run -d cpu --set host=pinned", "axis 'host'"},
                                         {"run --set bytes=0", "at least"},
                                         {"run --min-time 5", "not a time"},
                                         {"run --timeout 100ms", "twice --min-time"},
                                         {"run --seed -1", "whole number"},
                                         {"run --fast", "--fast"},
                                         {"rnu", "rnu"},
                                         {"run --json missing/r.json", "No such file"},
                                         {"run --csv .", "Is a directory"},
                                         {"run --json --csv r.csv", "name of a file"},
                                         {"run --set count=4,length=8", "each --set takes one"},
                                         {"run --json r --csv ./r", "two outputs"},
                                         {"run --json - --md -", "two outputs"},
                                         {"compile", "--arch"}}) {
    const Outcome outcome = Sandbox().run(std::string("kerngauge ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

TEST(Run, AWrongCallLeavesAnOldFileAlone) {
  const Sandbox box;
  write_file(box / "r.json", "old");
  EXPECT_EQ(box.run("kerngauge run --json r.json --set bytes=0; cat r.json; ls -A").out,
            "old.err\n.out\nr.json\n");
}

TEST(Run, LinksAndPipesAreWrittenThroughAndNotReplaced) {
  const Sandbox box;
  const Outcome outcome = box.run("ln -s real link; mkfifo pipe; cat pipe > seen & " + small_run +
                                  " --json link --csv pipe && wait && test -L link -a -p pipe");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(json::accept(read_file(box / "real")));
  EXPECT_THAT(read_file(box / "seen"), HasSubstr("hash/md5"));
}

TEST(Run, ALogBehindADescriptorIsAddedTo) {
  const Sandbox box;
  EXPECT_EQ(box.run("echo old > log; " + small_run + " --csv /dev/stderr 2>> log").status, 0);
  EXPECT_THAT(read_file(box / "log"), testing::StartsWith("old\nbenchmark,"));
}

TEST(Run, AnOutputThatFailsLateFailsTheRun) {
  const Outcome outcome = Sandbox().run(small_run + " --json /dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
  EXPECT_EQ(Sandbox().run(small_run + " > /dev/full").status, 1);
}

TEST(Run, ProgressAndColourAreForTerminalsOnly) {
  const Sandbox box;
  const Outcome piped = box.run(small_run);
  EXPECT_THAT(piped.out + piped.err, Not(HasSubstr("\x1b")));
  const auto on_terminal = [&](const char* no_color) {
    return box
        .run(fmt::format("TERM=xterm NO_COLOR={} script -qc '{}' /dev/null", no_color, small_run))
        .out;
  };
  EXPECT_THAT(on_terminal(""),
              testing::AllOf(HasSubstr("[1/1] cpu hash/md5"), HasSubstr("\x1b[0m")));
  EXPECT_THAT(on_terminal("1"), testing::AllOf(HasSubstr("[1/1]"), Not(HasSubstr("\x1b[0m"))));
}

TEST(List, GivesEachAxisWithItsDefault) {
  const Outcome outcome = Sandbox().run("kerngauge list sha1 -d cpu");
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("length=16 count=2\\^[0-9]+ keep=20 cache=cold\\|hot "
                                     "threads=[0-9]+\n +isa=auto\\|portable"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("md5")));
}

TEST(Drivers, AMissingOneIsALineWithTheRemedy) {
  const Sandbox box;
  const std::string bare = "mkdir -p none; OCL_ICD_VENDORS=none CUDA_VISIBLE_DEVICES= kerngauge ";
  const Outcome outcome = box.run(bare + "devices");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("(default)"), HasSubstr("CUDA: "),
                                          HasSubstr("pocl-opencl-icd")));
  EXPECT_EQ(box.run(bare + "run -d opencl:0").status, 2);
}

class WithNvrtc : public testing::Test {
 protected:
  void SetUp() override {
    // The program is not asked, because a fault in it would then pass for a missing library.
    const auto loads = [](const char* file) { return dlopen(file, RTLD_LAZY) != nullptr; };
    if (std::getenv("KERNGAUGE_NVRTC") == nullptr && !loads("libnvrtc.so.13") &&
        !loads("libnvrtc.so.12"))
      GTEST_SKIP() << "the loader finds no NVRTC, and KERNGAUGE_NVRTC names none";
  }
  Sandbox box;
};

TEST_F(WithNvrtc, ADriverOlderThanTheToolkitIsNamedAndOtherDevicesRun) {
  const std::string old = with_gpus({R"(card = "a100", cuda = 10020)"}) +
                          "kerngauge run md5 --set count=9 --min-time 1ms";
  const Outcome named = box.run(old + " -d cuda:0");
  EXPECT_EQ(named.status, 2);
  EXPECT_THAT(named.err,
              testing::ContainsRegex("NVRTC 1[1-9].* supports CUDA 10.2. Update the driver"));
  const Outcome unnamed = box.run(old);
  EXPECT_EQ(unnamed.status, 0);
  EXPECT_THAT(unnamed.err, HasSubstr("newer than the driver"));
}

TEST_F(WithNvrtc, EveryKernelCompilesForEachArchitecture) {
  // Short of a full run, the other architectures get one or two of each kind.
  const Outcome outcome = box.run(
      full_run()
          ? "kerngauge compile --arch sm_80,sm_90,sm_120 --full"
          : "c='kerngauge compile --set length=16,1000 --set n=128,859433 memory link tanh soak'; "
            "$c --arch sm_90 arith cipher hash gf2n code group atomic cycles image && "
            "kerngauge compile --arch sm_80,sm_90,sm_120 rs-encode matmul --set k=10,1000 --set "
            "n=8 && "
            "$c --arch sm_80,sm_120 'fma-*' 'tensor-*' aes-256-ctr 3des-ecb-encrypt sha256 "
            "gf2n/mul group/scan");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const char* architecture : {"sm_80", "sm_90", "sm_120"}) {
    for (const char* kernel : {"gate",
                               "aes ROUNDS=14",
                               "des PASSES=3",
                               "hash_short",
                               "hash_any",
                               "gf_multiply",
                               "chains TYPE=0 OPERATION=2",
                               "tensor TYPE=4",
                               "reread",
                               "chase",
                               "gf_fourier_middle",
                               "loop CALLEE=tanh_approx",
                               "filter",
                               "churn",
                               "compare_and_spoil",
                               "shuffle_shared",
                               "special_functions",
                               "gf_row_sums",
                               "rs_transform",
                               "group_scan"}) {
      EXPECT_THAT(outcome.out, testing::ContainsRegex(fmt::format("{} +{}", architecture, kernel)));
    }
  }
}

TEST_F(WithNvrtc, EachSuiteCompilesUnderNvrtc11) {
  const std::string library = NVIDIA_DIR "/../cuda_nvrtc/lib/libnvrtc.so.11.2";
  if (!std::filesystem::exists(library)) GTEST_SKIP() << "it needs NVRTC 11";
  const Outcome outcome = box.run(fmt::format(
      "KERNGAUGE_NVRTC='{}' kerngauge compile --arch sm_52,sm_70 {}", library,
      full_run() ? "--full"
                 : "'fma-*' memory link tanh soak aes-128-ctr 'aes-128-gcm-*' hash gf2n/mul code "
                   "group atomic cycles image --set n=128,4096,859433"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr(" filter "), HasSubstr(" image_load ")));
}

TEST_F(WithNvrtc, EachShapeOfGf2nCompilesWithAndWithoutClmad) {
  const Outcome outcome = box.run(
      "kerngauge compile --arch sm_90 gf2n/mul inverse --set n=8,16,163,1024,2049 --set "
      "clmul=auto,off --set modulus=default,dense");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              testing::AllOf(HasSubstr("gf_team_product CLMUL=0"), HasSubstr("gf_invert_euclid")));
}

TEST_F(WithNvrtc, EachMathFunctionCompilesInEachVariant) {
  const Outcome outcome = box.run("kerngauge compile --arch sm_90 math --set inputs=9");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("CALLEE=__fdividef"),
                                          testing::ContainsRegex("CALLEE=erf.* --use_fast_math")));
}

TEST_F(WithNvrtc, CompilingIntoNoCacheFails) {
  const Outcome outcome = box.run("KERNGAUGE_CACHE=.out/cache kerngauge compile --arch sm_90 md5");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to the cache"));
}

TEST_F(WithNvrtc, TheOwnerOfAnOldGpuIsToldWhichPackageToInstall) {
  const auto choosing = [](unsigned capability, int driver) {
    return [=] { device::cuda::Nvrtc::choose(capability, driver); };
  };
  EXPECT_THAT(choosing(30, 13000), throws<Unsupported>("nvidia-cuda-nvrtc-cu11"));
  if (device::cuda::Nvrtc::newest().architectures().at(0) <= 70) return;
  EXPECT_THAT(choosing(70, 13000), throws<Unsupported>("by pip, nvidia-cuda-nvrtc-cu12"));
}

TEST_F(WithNvrtc, AWrongLibraryIsNamed) {
  const Outcome outcome = box.run("KERNGAUGE_NVRTC=./none.so kerngauge compile --arch sm_90");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("none.so"));
}

}  // namespace
}  // namespace kerngauge::test
