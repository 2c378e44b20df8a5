// What the program does when benchmarks go wrong, or it is stopped.
#include <csignal>

#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using results::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Failures : public testing::Test {
 protected:
  static std::string command(const std::string& arguments) {
    return "exec kerngauge_faulty run --min-time 1ms --json r.json --csv r.csv --md r.md " +
           arguments;
  }

  [[nodiscard]] results::Document saved() const {
    return results::document_from_json(read_file(box / "r.json"));
  }

  [[nodiscard]] std::vector<Status> statuses() const {
    std::vector<Status> all;
    std::ranges::transform(saved().results, std::back_inserter(all), &results::Row::status);
    return all;
  }

  /// Sends the signal once the second row has begun, and gives the exit status.
  int signalled(int signal, bool whole_group) {
    const pid_t program = box.start(command("-d cpu first waits last"));
    EXPECT_TRUE(eventually([&] { return read_file(box / "worker").ends_with('\n'); }));
    kill(whole_group ? -program : program, signal);
    const int status = box.wait(program).status;
    const std::string state =
        "/proc/" + std::to_string(std::stoi(read_file(box / "worker"))) + "/stat";
    EXPECT_TRUE(eventually([&] { return !testing::Value(read_file(state), HasSubstr(") S ")); }))
        << "the worker outlived its parent";
    EXPECT_FALSE(saved().complete);
    EXPECT_THAT(statuses(), ElementsAre(Status::ok));
    return status;
  }

  Sandbox box;
};

TEST_F(Failures, AWrongByteIsShownAndLaterRowsStillRun) {
  const Outcome outcome = box.run(command("-d cpu one-byte last"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(statuses(), ElementsAre(Status::wrong, Status::ok));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("item 1234: input .., expected .., got .."));
}

TEST_F(Failures, AWrongSboxGivesNoRateInAnyFormat) {
  const Outcome outcome = box.run(command("sbox --set bytes=64KiB -d " + kernel_devices().at(0)));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(statuses(), ElementsAre(Status::wrong));
  for (const std::string& text : {outcome.out, read_file(box / "r.json"), read_file(box / "r.csv"),
                                  read_file(box / "r.md")}) {
    EXPECT_THAT(text, HasSubstr("differ from OpenSSL"));
    EXPECT_THAT(text, Not(HasSubstr("B/s")));
  }
  EXPECT_FALSE(saved().results[0].time);
}

TEST_F(Failures, ACrashingAndAnEndlessKernelAreRowsBetweenGoodOnes) {
  if (expendable_device().empty()) GTEST_SKIP() << "it needs OpenCL on the processor";
  const Outcome outcome =
      box.run(command("first '*-kernel' last --timeout 15s -d " + expendable_device()));
  EXPECT_EQ(outcome.status, 1);
  ASSERT_THAT(statuses(), ElementsAre(Status::ok, Status::error, Status::error, Status::ok));
  EXPECT_THAT(saved().results[1].message.value(), HasSubstr("the worker"));
  EXPECT_THAT(saved().results[2].message.value(), HasSubstr("no result within 15 s"));
  EXPECT_TRUE(saved().complete);
}

TEST_F(Failures, AKilledWorkerAndADriverErrorAreRowsToo) {
  const Outcome outcome = box.run(command("-d cpu killed throws last"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(statuses(), ElementsAre(Status::error, Status::error, Status::ok));
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("signal 9"), HasSubstr("the driver gave up")));
}

TEST_F(Failures, AnUnsupportedRowFailsOnlyARunThatMeasuredNothing) {
  EXPECT_EQ(box.run(command("-d cpu refused")).status, 1);
  EXPECT_EQ(box.run(command("-d cpu refused last")).status, 0);
  EXPECT_EQ(saved().results[0].message, "this device has no f64");
}

TEST_F(Failures, WhatAKernelPrintsStaysOutOfTheResults) {
  const Outcome outcome = box.run("kerngauge_faulty run -d cpu prints --profile --json -");
  EXPECT_EQ(results::document_from_json(outcome.out).results.at(0).status, Status::ok);
  EXPECT_THAT(outcome.err, HasSubstr("noise"));
}

TEST_F(Failures, AnOldFileIsNotLeftToPassForAKilledRunsResults) {
  EXPECT_EQ(box.run(command("-d cpu first")).status, 0);
  const pid_t program = box.start(command("-d cpu waits"));
  EXPECT_TRUE(eventually([&] { return !read_file(box / "worker").empty(); }));
  kill(program, SIGKILL);
  EXPECT_EQ(box.wait(program).status, 128 + SIGKILL);
  EXPECT_FALSE(saved().complete);
}

TEST_F(Failures, CtrlCKeepsTheFinishedRows) { EXPECT_EQ(signalled(SIGINT, true), 128 + SIGINT); }

TEST_F(Failures, ATimeLimitFromOutsideKeepsTheFinishedRows) {
  EXPECT_EQ(signalled(SIGTERM, true), 128 + SIGTERM);
}

TEST_F(Failures, AKilledProgramKeepsTheFinishedRowsAndTakesItsWorkerAlong) {
  EXPECT_EQ(signalled(SIGKILL, false), 128 + SIGKILL);
}

TEST_F(Failures, ACheckThatTellsItsProgressOutlastsTheTimeout) {
  EXPECT_EQ(box.run(command("-d cpu slow-check --timeout 2s")).status, 0);
  EXPECT_THAT(statuses(), ElementsAre(Status::ok));
}

}  // namespace
}  // namespace kerngauge::test
