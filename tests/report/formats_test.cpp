#include <nlohmann/json.hpp>
#include <sstream>

#include "report/cells.hpp"
#include "report/csv.hpp"
#include "report/gbench.hpp"
#include "report/markdown.hpp"
#include "report/page/html.hpp"
#include "report/table.hpp"
#include "results/json.hpp"
#include "results/ranking.hpp"
#include "results/reading.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"
#include "support/process.hpp"
#include "support/source_tree.hpp"

namespace kerngauge::report {
namespace {

using results::Document;
using testing::HasSubstr;
using testing::Not;

Document one_row() {
  return {.complete = true,
          .devices = {{.id = "cuda:0", .name = "GPU", .driver = "1"}},
          .results = {{.benchmark = "cipher/aes-128-ecb-encrypt",
                       .device = "cuda:0",
                       .params = {{"bytes", std::uint64_t{1} << 30}},
                       .status = results::Status::ok,
                       .time = results::Time{1e-3, 0.99e-3, 1.005e-3},
                       .rate = results::Rate{7.5e11, "B/s", 1e12},
                       .baseline = results::Baseline{"OpenSSL", 5e9, 5e10, 16}}}};
}

std::string table_of(const Document& document) {
  Table table(false);
  const std::string rows = table.add_next_row(document, document.results.back());
  return rows + table.close(document);
}

TEST(Table, ShowsRateIntervalShareSpeedUpAndCheck) {
  EXPECT_THAT(table_of(one_row()),
              testing::ContainsRegex("bytes=1GiB +750.0 GB/s +±1.0% +75% +15.0x ok\n"));
}

TEST(Table, GivesNoShareOfAnUnknownOrExceededLimit) {
  Document document = one_row();
  document.results[0].rate->limit = 7e11;
  EXPECT_EQ(share_cell(document.results[0]), "over!");
  document.results[0].rate->limit.reset();
  EXPECT_EQ(share_cell(document.results[0]), "unknown");
}

TEST(Formats, MarkAMeasuredPeakAsNoLimit) {
  Document document = one_row();
  const char* legend = "is of a peak that this run measured, not of a limit";
  EXPECT_THAT(table_of(document) + to_markdown(document), Not(HasSubstr(legend)));
  document.results[0].rate->limit.reset();
  document.results[0].rate->peak = {5e11, results::Resource::memory, "memory/copy"};
  document = results::document_from_json(to_json(document));
  for (const std::string& text : {table_of(document), to_markdown(document)})
    EXPECT_THAT(text,
                testing::AllOf(HasSubstr(" 150%mem "), HasSubstr(legend), Not(HasSubstr("over!"))));
  EXPECT_THAT(
      to_csv(document),
      testing::AllOf(HasSubstr(",B/s,,,"), HasSubstr(",500000000000,memory,memory/copy,false")));
}

TEST(Table, FitsInAHundredColumns) {
  Document document = one_row();
  document.devices[0].name = std::string(150, 'n');
  results::Row& row = document.results[0];
  row.params.assign(12, {"length", std::uint64_t{123456789}});
  row.warnings = {std::string(90, 'w') + " " + std::string(90, 'w'), "two", "three", "four"};
  row.message = std::string(300, 'm');
  std::istringstream lines(table_of(document));
  for (std::string line; std::getline(lines, line);) {
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    EXPECT_LE(std::ranges::count_if(line, starts_character), 100) << line;
  }
}

TEST(Cells, RoundRatesIntoTheRightPrefix) {
  EXPECT_EQ(rate_text(999.96e9, "B/s"), "1.000 TB/s");
  EXPECT_EQ(rate_text(99.996e6, "hash/s"), "100.0 Mhash/s");
}

TEST(Formats, KeepTextAsText) {
  Document document = one_row();
  document.devices[0].name = "=CMD(\"x\", 1)";
  document.results[0].message = "a|b\n<img> \xff";
  EXPECT_THAT(to_csv(document), HasSubstr(R"csv(,"'=CMD(""x"", 1)",)csv"));
  EXPECT_THAT(to_markdown(document), HasSubstr(R"(a\|b \<img\>)"));
  EXPECT_TRUE(nlohmann::json::accept(to_json(document)));
}

TEST(Formats, AllGiveTheErrorOfAUsersKernel) {
  Document document = test::document_of({test::row_of_bits(21.34, 2.4e6)});
  document.tuning = {.objective = "time", .configurations = 2};
  document.tuning->rankings = rankings_of(document.results, *document.tuning);
  const char* const in_ranking = "21.3 correct bits, worst error 2.4e+06 ULP and 3.1e-05 absolute";
  EXPECT_THAT(table_of(document),
              testing::ContainsRegex("bits +ULP +abs check\n.* 21.3 +2e6 +3e-5 ok"));
  EXPECT_THAT(to_markdown(document),
              testing::AllOf(HasSubstr("| 21.3 | 2e6 | 3e-5 |"), HasSubstr(in_ranking)));
  EXPECT_THAT(to_html(document),
              testing::AllOf(HasSubstr(R"("21.3","2e6","3e-5")"), HasSubstr(in_ranking)));
  EXPECT_THAT(to_csv(document), testing::ContainsRegex(",2400000,.*,3.1e-05,.*,21.34,"));
  const auto entry = nlohmann::json::parse(to_gbench(document))["benchmarks"][0];
  EXPECT_EQ(std::vector<double>({entry["bits"], entry["max_ulp"], entry["max_absolute"]}),
            std::vector({21.34, 2.4e6, 3.1e-5}));
  const Document again = results::document_from_json(to_json(document));
  EXPECT_EQ(again.results[0].accuracy->bits, 21.34);
  EXPECT_EQ(again.tuning->rankings[0].best.bits, 21.34);
}

TEST(Formats, AFailedRowHasTheFieldsThatGoogleBenchmarksToolsRead) {
  const Document failed = test::document_of({test::row_with(results::Status::wrong, "hash/md5")});
  const auto entry = nlohmann::json::parse(to_gbench(failed))["benchmarks"][0];
  EXPECT_EQ(entry["error_occurred"], true);
  EXPECT_EQ(entry["time_unit"], "ns");
  for (const char* field : {"iterations", "real_time", "cpu_time"}) EXPECT_EQ(entry.at(field), 0);
}

TEST(Formats, AllSayWhenARunIsNotComplete) {
  Document document = one_row();
  EXPECT_THAT(to_csv(document), HasSubstr(",true,"));
  EXPECT_THAT(to_markdown(document), Not(HasSubstr("not complete")));
  document.complete = false;
  EXPECT_THAT(to_csv(document), HasSubstr(",false,"));
  EXPECT_THAT(to_markdown(document), HasSubstr("not complete"));
  EXPECT_THAT(table_of(document), HasSubstr("not complete"));
}

/// Later releases may add fields, but must keep each of these as it is.
TEST(StoredResults, OfSchemaOneOpenWhole) {
  const std::filesystem::path folder = test::source_path("tests/report");
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the source tree is not here";
  for (const char* name : {"schema_1.json", "schema_1_math_energy.json", "schema_1_check.json"}) {
    const std::string text = test::read_file(folder / name);
    const auto stored = nlohmann::json::parse(text).flatten();
    const auto again = nlohmann::json::parse(to_json(results::document_from_json(text))).flatten();
    EXPECT_GT(stored.size(), 100);
    for (const auto& [pointer, value] : stored.items())
      EXPECT_EQ(again.at(pointer), value) << pointer;
  }
}

}  // namespace
}  // namespace kerngauge::report
