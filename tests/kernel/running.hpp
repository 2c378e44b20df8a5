// Running `kerngauge kernel` on each device, as a user does.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "kernel/jobs.cl.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"

namespace kerngauge::test {

struct Ran : Outcome {
  nlohmann::json document;

  [[nodiscard]] std::vector<std::string> statuses() const {
    std::vector<std::string> all;
    if (document.is_null()) return {err};
    for (const nlohmann::json& row : document["results"]) all.push_back(row["status"]);
    return all;
  }
  [[nodiscard]] const nlohmann::json& row(std::size_t index = 0) const {
    return document.at("results").at(index);
  }
  [[nodiscard]] std::string message(std::size_t index = 0) const { return row(index)["message"]; }
};

/// It ended with status 2 and these words, and showed no row.
inline void expect_refusal(const Outcome& outcome, const std::string& words) {
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr(words));
  EXPECT_EQ(outcome.out, "");
}

inline bool has_numpy(const Sandbox& box) {
  return box.run("\"${KERNGAUGE_PYTHON:-python3}\" -c 'import numpy'").status == 0;
}

class KernelCommand : public OnDevice {
 protected:
  [[nodiscard]] Ran run(const std::string& arguments) const {
    Ran ran{box.run(
        fmt::format("kerngauge kernel --json - -d {} --min-time 1ms {}", GetParam(), arguments))};
    if (ran.status != 2) ran.document = nlohmann::json::parse(ran.out);
    return ran;
  }
  /// Runs this spec, as k.toml, beside jobs.cl.
  [[nodiscard]] Ran run_spec(const std::string& spec, const std::string& arguments = "") const {
    write_file(box / "jobs.cl", std::string(embedded::kernel_jobs.text));
    write_file(box / "k.toml", spec);
    return run("k.toml " + arguments);
  }
  static bool is_cuda() { return GetParam().starts_with("cuda"); }

  Sandbox box;
};

}  // namespace kerngauge::test

#define KERNEL_COMMAND_ON(ids, Suite)                       \
  class Suite : public ::kerngauge::test::KernelCommand {}; \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(ids), ::kerngauge::test::device_label)
