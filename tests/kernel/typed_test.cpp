// Values, options and saved sweeps are read as they were meant, or refused.
#include "kernel/running.hpp"
#include "kernel/specs.hpp"
#include "run/space.hpp"
#include "suites/kernel/configuration.hpp"
#include "suites/kernel/files.hpp"
#include "suites/kernel/read_spec.hpp"

namespace kerngauge::test {
namespace {

class Typed : public testing::Test {
 protected:
  /// The macro FAULT in each configuration that `where` admits.
  [[nodiscard]] std::vector<std::string> macros_under(const std::string& setting,
                                                      const Edits& edits = {}) const {
    write_doubling(box, edits);
    const auto spec = suites::kernel::read_spec(box / "k.toml");
    const run::Space space(spec, {setting});
    std::vector<std::string> macros;
    for (const run::Space::Point point : space.points())
      macros.push_back(suites::kernel::Configurer(spec)
                           .configure(space.row_at(point, {}).params)
                           .launches[0]
                           .program.names.at(0)
                           .second);
    return macros;
  }

  Sandbox box;
};

TEST_F(Typed, ATruthInAnyCaseIsOneOrZero) {
  EXPECT_THAT(macros_under("FAULT=True,FALSE"), testing::ElementsAre("1", "0"));
  EXPECT_THAT(macros_under("n=100", {{"FAULT = [0]", "FAULT = [\"True\", \"false\"]"}}),
              testing::ElementsAre("1", "false"));
  EXPECT_THAT([&] { return macros_under("FAULT=yes"); }, throws<InvalidArgument>("true or false"));
}

TEST_F(Typed, WhereReadsNumbersAsCDoesAndRefusesAWord) {
  const Edits where{{"[axes]", "where = \"FAULT >= 64\"\n[axes]"}};
  EXPECT_THAT(macros_under("FAULT=64,0x80,0x10,256u,1.5f", where),
              testing::ElementsAre("64", "0x80", "256u"));
  EXPECT_THAT([&] { return macros_under("FAULT=64,many", where); },
              throws<InvalidArgument>("FAULT is 'many', which is no number"));
}

TEST_F(Typed, AWholeNumberIsExactOrRefused) {
  EXPECT_THAT(macros_under("FAULT=4611686018427387903"),
              testing::ElementsAre("4611686018427387903"));
  EXPECT_THAT([&] { return macros_under("FAULT=1,048"); }, throws<InvalidArgument>("leading zero"));
  EXPECT_THAT([&] { return macros_under("FAULT=18446744073709551616"); },
              throws<InvalidArgument>("64 bits"));
}

TEST_F(Typed, AnIncludeIsInTheFingerprintHoweverItsFolderIsGiven) {
  const std::string absolute = (box / "inc").string();
  create_directory(box / "inc");
  for (const std::string& options :
       std::vector<std::string>{"-cl-mad-enable -Iinc", "-w -I inc -DX=1", "-I\", \"inc",
                                "-Iinc -w", "-isystem " + absolute, "--include-path=" + absolute}) {
    write_doubling(box, {{"-Imy headers", options}});
    write_file(box / "k.cl", "/* one */ # /* two */ include \"factor.h\"\nvoid doubling();");
    std::set<std::string> fingerprints;
    for (const char* text : {"1", "2"}) {
      write_file(box / "inc/factor.h", text);
      fingerprints.insert(suites::kernel::read_spec(box / "k.toml").fingerprint);
    }
    EXPECT_EQ(fingerprints.size(), 2) << options;
  }
}

TEST_F(Typed, TenThousandIncludesAreTheLimitAndNotPastIt) {
  std::string source;
  const auto read_with = [&](int first, int last) {
    for (int i = first; i <= last; ++i) {
      write_file(box / fmt::format("{}.h", i), "");
      source += fmt::format("#include \"{}.h\"\n", i);
    }
    write_file(box / "k.cl", source);
    return suites::kernel::read_source(box / "k.cl", device::Language::opencl, {{}, "", false})
        .files.size();
  };
  EXPECT_EQ(read_with(1, 10'000), 10'001);
  EXPECT_THAT([&] { read_with(0, 0); }, throws<InvalidArgument>("over 10000"));
}

KERNEL_COMMAND_ON(kernel_devices(), Resuming);

TEST_P(Resuming, IgnoresTheOrderOfKeysAndRefusesAnotherSetUp) {
  write_doubling(box);
  const std::string sweep = "k.toml --set block=16,32 ";
  nlohmann::json sorted = run(sweep + "--budget 1").document;
  sorted["results"][0]["notes"] =
      nlohmann::json::array();  // So that it is measured again, as a finalist.
  write_file(box / "r.json", sorted.dump());
  EXPECT_THAT(run(sweep + "--resume r.json --budget 2").statuses(),
              testing::ElementsAre("ok", "ok"));
  for (const char* field : {"host", "driver", "compiler"}) {
    nlohmann::json other = sorted;
    other["devices"][0][field] = "other";
    write_file(box / "r.json", other.dump());
    EXPECT_THAT(run(sweep + "--resume r.json").err, testing::HasSubstr("another device or set-up"))
        << field;
  }
}

}  // namespace
}  // namespace kerngauge::test
