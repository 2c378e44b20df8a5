// `report` and `compare` on saved files, sound and not.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "results/json.hpp"
#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Saved : public testing::Test {
 protected:
  Saved() { write_file(box / "a.json", sound); }

  void expect_refusal(const char* cause) const {
    for (const char* call :
         {"report bad.json --md out.md", "compare a.json bad.json --md out.md"}) {
      const Outcome outcome = box.run(fmt::format("kerngauge {}", call));
      EXPECT_EQ(outcome.status, 2) << cause;
      EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("'bad.json'"), HasSubstr(cause)));
      EXPECT_FALSE(exists(box / "out.md"));
    }
  }

  [[nodiscard]] std::string sound_but(const char* pointer, const json& value) const {
    json changed = json::parse(sound);
    changed[json::json_pointer(pointer)] = value;
    return changed.dump();
  }

  const std::string sound = to_json(document_of({row_at(1e12, "memory/copy", {{"bytes", 4096U}})}));
  Sandbox box;
};

TEST_F(Saved, ResultsPrintAsTheRunDidAndConvertWithoutLoss) {
  const Outcome run = box.run(
      "kerngauge run md5 -d cpu --set count=9,99 --min-time 1ms --json r.json --csv r.csv --html "
      "r.html");
  EXPECT_EQ(box.run("kerngauge report r.json").out, run.out);
  for (const char* format : {"json", "csv", "html"})
    EXPECT_EQ(box.run(fmt::format("kerngauge report - --{} - < r.json", format)).out,
              read_file(box / fmt::format("r.{}", format)));
}

TEST_F(Saved, AFileThatCannotBeReadIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "it is empty"},
           {" \r\n", "it is empty"},
           {sound.substr(0, sound.find("median") + 3),
            "truncated: the JSON breaks off in results[0].time"},
           {"benchmark,host\n", "not valid JSON"},
           {sound + sound, "not valid JSON"},
           {R"({"context": {}, "benchmarks": []})", "not kerngauge's results"},
           {"[1, 2]", "not kerngauge's results"},
           {std::string(1'000'000, '['), "nested too deeply"},
           {R"({"results": [{"time": 3}], "schema": 2, "version": "9.0"})",
            "newer schema 2, from a later kerngauge, 9.0"},
           {sound_but("/results/0/time/median", "fast"), "results[0].time.median must be a number"},
           {sound_but("/results/0/time/median", 0), "results[0] has a time that is not above 0"},
           {sound_but("/results/0/status", "fine"), "unknown value 'fine'"},
           {sound_but("/results/0/status", nullptr), "no status"},
           {sound_but("/results/1", json::object()), "results[1] names no benchmark"},
           {sound_but("/seed", -1), "seed must be a count"},
           {sound_but("/devices/1", json::parse(sound)["devices"][0]),
            "lists cuda:0 of 'node' twice"}}) {
    write_file(box / "bad.json", text);
    expect_refusal(cause);
  }
  resize_file(box / "bad.json", results::most_file_bytes + 1);
  expect_refusal("too large: the limit is 4 GiB");
  remove(box / "bad.json");
  expect_refusal("No such file");
  create_directory(box / "bad.json");
  expect_refusal("Is a directory");
}

TEST_F(Saved, ListsAndParamsHaveLimits) {
  json params;
  for (std::size_t i = 0; i <= results::most_params; ++i) params[std::to_string(i)] = 1;
  EXPECT_THAT([&] { results::document_from_json(sound_but("/results/0/params", params)); },
              throws<InvalidArgument>("limit of 1000 params"));
  std::string long_list = sound_but("/results/0/time/samples", "here");
  boost::replace_first(
      long_list, "\"here\"",
      fmt::format("[{}]", fmt::join(std::vector(results::most_list_items + 1, 1), ",")));
  EXPECT_THAT([&] { results::document_from_json(long_list); },
              throws<InvalidArgument>("limit of 1000000 items"));
}

TEST_F(Saved, AListAtItsLimitIsReadWhole) {
  std::string text = sound_but("/results/0/time/samples", "here");
  boost::replace_first(
      text, "\"here\"",
      fmt::format("[{}]", fmt::join(std::vector(results::most_list_items, 1), ",")));
  EXPECT_EQ(results::document_from_json(text).results[0].time->samples.size(),
            results::most_list_items);
  const std::string commas = "\"[" + std::string(results::most_list_items, ',');
  EXPECT_EQ(results::document_from_json(sound_but("/version", commas)).version, commas);
}

TEST_F(Saved, AnotherEncodingOrAnArchiveIsNamed) {
  using namespace std::string_literals;
  for (const auto& [text, cause] :
       {std::pair{"\xff\xfe{\0"s, "UTF-16"}, {"\0{\0}"s, "UTF-16"}, {"\x1f\x8b\x08"s, "gzip"}})
    EXPECT_THAT(std::bind_front(results::document_from_json, text), throws<InvalidArgument>(cause));
}

TEST_F(Saved, AFileThatOtherToolsHaveRewrittenReadsTheSame) {
  for (const std::string& text : {"\xef\xbb\xbf" + boost::replace_all_copy(sound, "\n", "\r\n\r\n"),
                                  sound_but("/results/0/params/bytes", 4096.0),
                                  sound_but("/results/0/later", {{"field", {1, 2}}}),
                                  sound_but("/results/0/warnings", nullptr)})
    EXPECT_EQ(to_json(results::document_from_json(text)), sound);
}

TEST_F(Saved, ARowOfADeviceThatIsNotListedIsKeptAndSaysSo) {
  write_file(box / "b.json", sound_but("/results/0/host", "Node"));
  EXPECT_THAT(box.run("kerngauge report b.json").out,
              testing::AllOf(HasSubstr("Node cuda:0  unknown"),
                             HasSubstr("have none with this row's host")));
}

TEST_F(Saved, AWrongRowLosesAnyFiguresThatItWasGiven) {
  write_file(box / "w.json", sound_but("/results/0/status", "wrong"));
  for (const char* format : {"json", "csv", "md", "gbench"}) {
    const Outcome outcome = box.run(fmt::format("kerngauge report w.json --{} -", format));
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("wrong"), Not(HasSubstr("B/s")),
                                            Not(testing::ContainsRegex("_time\": [0.]*[1-9]"))));
  }
}

TEST_F(Saved, SeveralFilesComeTogetherAndLoseNoRow) {
  write_file(box / "more.json", to_json(document_of({row_at(1e12, "memory/read")})));
  const auto merged = [&](const char* files) {
    return json::parse(box.run(fmt::format("kerngauge report {} --json -", files)).out);
  };
  EXPECT_EQ(merged("a.json more.json")["devices"].size(), 1);
  EXPECT_EQ(merged("a.json more.json")["results"].size(), 2);
  write_file(box / "b.json", sound);
  const json rows = merged("a.json b.json a.json")["results"];
  EXPECT_EQ(rows[0]["host"], "node (a.json)");
  EXPECT_EQ(rows[1]["host"], "node (b.json)");
  EXPECT_EQ(rows[2]["host"], "node (a.json, 2)");
}

TEST_F(Saved, ChecksThatWereMadeApartAreJudgedTogether) {
  for (const int node : {0, 1, 2, 3}) {
    auto document = document_of({row_at(node == 1 ? 14e9 : 57e9, "link/upload")},
                                a_gpu(fmt::format("n{}", node)));
    document.devices[0].health.emplace();
    write_file(box / fmt::format("n{}.json", node), to_json(document));
  }
  EXPECT_THAT(box.run("kerngauge report n?.json").out,
              testing::ContainsRegex("FAIL  n1 cuda:0  GPU\n.*14.00 GB/s.*3 PASS, 1 FAIL"));
}

TEST_F(Saved, GbenchHasTheFieldsThatDashboardsRead) {
  const json all = json::parse(box.run("kerngauge report a.json --gbench -").out);
  EXPECT_EQ(all["context"]["host_name"], "node");
  EXPECT_EQ(all["benchmarks"][0], json::parse(R"({
      "name": "memory/copy/bytes:4096/device:cuda:0", "run_name": "memory/copy/bytes:4096/device:cuda:0",
      "family_index": 0, "per_family_instance_index": 0, "run_type": "iteration", "repetitions": 1,
      "repetition_index": 0, "threads": 1, "iterations": 4, "real_time": 1e6, "cpu_time": 1e6,
      "time_unit": "ns", "bytes_per_second": 1e12})"));
}

TEST_F(Saved, CompareExitsByItsConclusion) {
  write_file(box / "b.json",
             to_json(document_of({row_at(0.9e12, "memory/copy", {{"bytes", 4096U}})})));
  for (const auto& [call, status] : {std::pair("a.json a.json", 0),
                                     {"a.json b.json", 1},
                                     {"b.json a.json", 0},
                                     {"a.json b.json --threshold 12%", 0},
                                     {"a.json b.json --threshold 0.12", 2},
                                     {"a.json", 2},
                                     {"a.json b.json --json b.json", 2}})
    EXPECT_EQ(box.run(fmt::format("kerngauge compare {}", call)).status, status) << call;
  EXPECT_EQ(json::parse(box.run("kerngauge compare a.json b.json --json -").out)["counts"]["worse"],
            1);
}

TEST_F(Saved, TextStaysTextInMarkdownCsvAndATerminal) {
  auto document = document_of({row_at(1e12, "=a|b\x1b[2J")}, a_gpu("</script>"));
  write_file(box / "a.json", to_json(document));
  document.devices[0].driver = "<b>|";
  write_file(box / "b.json", to_json(document));
  EXPECT_THAT(box.run("kerngauge report a.json --csv -").out, HasSubstr("\n'=a|b"));
  EXPECT_THAT(box.run("kerngauge compare a.json b.json --md -").out,
              testing::AllOf(HasSubstr(R"(| =a\|b)"), HasSubstr(R"(\<b\>\|)")));
  for (const char* call : {"report a.json", "compare a.json b.json"})
    EXPECT_THAT(box.run(fmt::format("kerngauge {}", call)).out, HasSubstr("=a|b [2J"));
}

}  // namespace
}  // namespace kerngauge::test
