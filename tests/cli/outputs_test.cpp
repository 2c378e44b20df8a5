// Outputs of every kind of file, and the inputs that they must not destroy.
#include <sys/stat.h>

#include <fmt/ranges.h>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <numeric>

#include "kernel/specs.hpp"
#include "results/reading.hpp"
#include "support/devices.hpp"

namespace kerngauge::test {
namespace {

class Outputs : public testing::Test {
 protected:
  static std::string md5(const std::string& rest) {
    return "kerngauge run -d cpu md5 --set count=1,2,3,4 --min-time 0 " + rest;
  }
  static std::size_t ok_rows_in(std::string_view text) {
    return std::ranges::count(results::document_from_json(text).results, results::Status::ok,
                              &results::Row::status);
  }
  void expect_spared(const std::string& command, const std::string& file) const {
    const std::string before = read_file(box / file);
    const Outcome outcome = box.run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, testing::HasSubstr("is an input")) << command;
    EXPECT_EQ(read_file(box / file), before) << command;
  }

  Sandbox box;
};

TEST_F(Outputs, NeverReplaceAFileThatASpecLeadsTo) {
  write_doubling(box, {{"fill = [-1.0, 1.0]", "file = \"x.npy\""},
                       {"-Imy headers\"", "-Imy headers\", \"-w -include first.h\""}});
  write_file(box / "x.npy", npy("<f4", "(100,)", std::vector<float>(100, 1)));
  write_file(box / "first.h", "\n");
  std::filesystem::create_hard_link(box / "k.cl", box / "hard");
  std::filesystem::create_symlink("k.toml", box / "soft");
  for (const char* file :
       {"k.toml", "k.cl", "my headers/factor.h", "x.npy", "first.h", "hard", "soft"})
    expect_spared(fmt::format("kerngauge kernel k.toml --csv './{}'", file), file);
  expect_spared("kerngauge kernel k.toml --json - >> k.cl", "k.cl");
}

TEST_F(Outputs, NeverReplaceResultsThatAreRead) {
  ASSERT_EQ(box.run(md5("--json r.json")).status, 0);
  write_doubling(box);
  expect_spared("kerngauge kernel k.toml --resume r.json --json other.json --csv r.json", "r.json");
  expect_spared("kerngauge report - --md r.json < r.json", "r.json");
  expect_spared("kerngauge compare r.json r.json --md /dev/fd/7 7>> r.json", "r.json");
  expect_spared("kerngauge check -d cpu --against r.json --json r.json", "r.json");
}

TEST_F(Outputs, KnowStandardOutputUnderAnyName) {
  std::filesystem::create_symlink("/dev/stdout", box / "link");
  for (const char* name : {"link", "/proc/self/fd/1", "/dev/fd/../fd/1", "log"}) {
    write_file(box / "log", "kept\n");
    EXPECT_EQ(box.run(md5(fmt::format("--json {} >> log", name))).status, 0);
    const std::string log = read_file(box / "log");
    EXPECT_THAT(log, testing::StartsWith("kept\n{")) << name;
    EXPECT_EQ(ok_rows_in(log.substr(5)), 4) << name;
  }
}

TEST_F(Outputs, WithStandardOutputClosedTheRowsAreStillRight) {
  const Outcome outcome = box.run(md5("--json r.json >&- <&-"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("cannot write to standard output"));
  EXPECT_EQ(ok_rows_in(read_file(box / "r.json")), 4);
}

TEST_F(Outputs, ALimitOnTheSizeOfFilesIsAMessageAndLeavesNoDraft) {
  const Outcome outcome = box.run("mkdir o; ulimit -f 2; " + md5("--json o/r.json > /dev/null"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("cannot write 'o/r.json': File too large"));
  for (const auto& entry : std::filesystem::directory_iterator(box / "o"))
    EXPECT_EQ(entry.path().filename(), "r.json");
}

TEST_F(Outputs, AFifoWaitsForItsReaderButNotPastCtrlC) {
  ASSERT_EQ(mkfifo((box / "fifo").c_str(), 0600), 0);
  const pid_t program = box.start("exec " + md5("--json r.json --csv fifo"));
  EXPECT_TRUE(eventually(
      [&] { return read_file(box / "r.json").find("\"complete\": true") != std::string::npos; }));
  kill(program, SIGINT);
  EXPECT_EQ(box.wait(program).status, 128 + SIGINT);
  EXPECT_EQ(ok_rows_in(box.run(md5("--json fifo > /dev/null & cat fifo; wait")).out), 4);
}

TEST_F(Outputs, AFileOfALongRunCatchesUpWhileARowHangs) {
  std::vector<int> turns(400);
  std::iota(turns.begin(), turns.end(), 1);
  const pid_t program = box.start(
      fmt::format("exec kerngauge_faulty run -d cpu late --set turn={} --min-time 0 --json r.json",
                  fmt::join(turns, ",")));
  EXPECT_TRUE(eventually(
      [&] { return exists(box / "r.json") && ok_rows_in(read_file(box / "r.json")) == 399; }));
  kill(-program, SIGKILL);
  EXPECT_EQ(box.wait(program).status, 128 + SIGKILL);
}

TEST_F(Outputs, NoTextSteersTheTerminal) {
  ASSERT_EQ(box.run(md5("--json r.json")).status, 0);
  std::string text = read_file(box / "r.json");
  for (const char* key : {"\"version\": \"", "\"benchmark\": \"", "\"name\": \"", "\"driver\": \""})
    boost::replace_all(text, key, std::string(key) + "\\u001b[2J\\u009b\\u202e\\u00e9");
  write_file(box / "bad.json", text);
  write_file(box / "newer.json", boost::replace_first_copy(text, "\"schema\": 1", "\"schema\": 9"));
  for (const char* command :
       {"report bad.json", "report bad.json --md -", "report bad.json --csv -",
        "compare r.json bad.json", "compare r.json bad.json --md -", "report newer.json"}) {
    const Outcome outcome = box.run(fmt::format("kerngauge {} 2>&1", command));
    EXPECT_THAT(outcome.out, testing::HasSubstr("2J  \u00e9")) << command;
    EXPECT_EQ(outcome.out.find('\x1b'), std::string::npos) << command;
  }
  const std::string again = box.run("kerngauge report bad.json --json -").out;
  EXPECT_THAT(again, testing::HasSubstr("\\u001b[2J\\u009b\\u202e")) << "JSON loses nothing";
}

}  // namespace
}  // namespace kerngauge::test
