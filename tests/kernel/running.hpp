// Running `kerngauge kernel` on each device, as a user does.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/devices.hpp"
#include "support/process.hpp"

namespace kerngauge::test {

struct Ran : Outcome {
  nlohmann::json document;

  [[nodiscard]] std::vector<std::string> statuses() const {
    std::vector<std::string> all;
    for (const nlohmann::json& row : document["results"]) all.push_back(row["status"]);
    return all;
  }
  [[nodiscard]] const nlohmann::json& row(std::size_t index = 0) const {
    return document.at("results").at(index);
  }
  [[nodiscard]] std::string message(std::size_t index = 0) const { return row(index)["message"]; }
};

class KernelCommand : public OnDevice {
 protected:
  [[nodiscard]] Ran run(const std::string& arguments) const {
    Ran ran{box.run(
        fmt::format("kerngauge kernel --json - -d {} --min-time 1ms {}", GetParam(), arguments))};
    if (ran.status != 2) ran.document = nlohmann::json::parse(ran.out);
    return ran;
  }
  static bool is_cuda() { return GetParam().starts_with("cuda"); }

  Sandbox box;
};

}  // namespace kerngauge::test
