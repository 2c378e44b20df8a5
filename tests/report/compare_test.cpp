#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "report/compare/formats.hpp"
#include "report/compare/words.hpp"
#include "support/devices.hpp"
#include "support/documents.hpp"

namespace kerngauge::report {
namespace {

using results::Document;
using results::Row;
using test::a_gpu;
using test::document_of;
using test::row_at;
using testing::ElementsAre;
using testing::HasSubstr;

/// It keeps the documents that its comparison points into.
struct Compared {
  Compared(Document old_one, Document new_one, double threshold = 0.05)
      : before(std::move(old_one)),
        after(std::move(new_one)),
        all(compare({"old.json", "new.json"}, before, after, threshold)) {}
  Compared(const Row& old_one, const Row& new_one, double threshold = 0.05)
      : Compared(document_of({old_one}), document_of({new_one}), threshold) {}

  [[nodiscard]] std::string outcome() const {
    return all.changes.size() == 1 ? name_of(all.changes[0].outcome) : "not one pair";
  }

  Document before, after;
  Comparison all;
};

Row taking(double factor, const char* benchmark = "cipher/aes") {
  return row_at(1e12 / factor, benchmark);
}

Row spread_by(double share, Row row) {
  const double time = row.time->median;
  row.time->samples = {time * (1 - share), time * (1 - share), time * (1 + share),
                       time * (1 + share)};
  return row;
}

Row with_params(const results::Params& params, const std::vector<std::string>& defaults = {},
                double rate = 1e12) {
  Row row = row_at(rate, "cipher/aes", params);
  row.defaults = defaults;
  return row;
}

Row with_error(double ulp, bool exhaustive = true) {
  Row row = taking(1, "math/sin");
  row.accuracy = {.inputs = 100, .exhaustive = exhaustive, .max_ulp = ulp};
  return row;
}

TEST(Compare, AUsersKernelMayLoseOneBitAndNoMore) {
  using test::row_of_bits;
  EXPECT_EQ(Compared(row_of_bits(21, 2), row_of_bits(20, 5000)).outcome(), "same");
  const Compared coarser(row_of_bits(21, 2), row_of_bits(19.9, 2));
  EXPECT_EQ(coarser.outcome(), "worse");
  EXPECT_FALSE(coarser.all.passes());
  EXPECT_THAT(to_table(coarser.all, false), HasSubstr("21.0 to 19.9 correct bits"));
  EXPECT_EQ(Compared(row_of_bits(12, 2), row_of_bits(21, 2)).outcome(), "better");
  const auto under_another_seed = [](std::uint64_t inputs) {
    Document later = document_of({row_of_bits(19.5, 2, inputs)});
    later.seed = 2;
    return Compared(document_of({row_of_bits(21, 2, inputs)}), later).outcome();
  };
  EXPECT_EQ(under_another_seed(8), "noisy");
  EXPECT_EQ(under_another_seed(8000), "worse");
}

TEST(Compare, ARowWhoseCheckCouldNotFailIsBroken) {
  const Compared compared(taking(1), test::row_with(results::Status::unchecked, "cipher/aes"));
  EXPECT_EQ(compared.outcome(), "broken");
}

TEST(Compare, AChangeCountsPastTheThreshold) {
  const Compared slower(taking(1), taking(1.1));
  EXPECT_EQ(slower.outcome(), "worse");
  EXPECT_FALSE(slower.all.passes());
  EXPECT_THAT(to_table(slower.all, false),
              testing::ContainsRegex(R"(1.000 TB/s +909.1 GB/s +\+10.0% +\+8.5..\+11.6% worse)"));
  EXPECT_EQ(Compared(taking(1), taking(1.049)).outcome(), "same");
  EXPECT_EQ(Compared(taking(1), taking(1.1), 0.11).outcome(), "same");
  EXPECT_EQ(Compared(taking(1.1), taking(1)).outcome(), "better");
  EXPECT_TRUE(Compared(taking(1.1), taking(1)).all.passes());
}

TEST(Compare, AChangeWithinNoiseRaisesNoAlarm) {
  Row uncertain = taking(1.1);
  uncertain.time->low = 0.88 * uncertain.time->median;
  EXPECT_EQ(Compared(taking(1), uncertain).outcome(), "noisy");
  EXPECT_TRUE(Compared(taking(1), uncertain).all.passes());
  EXPECT_EQ(Compared(taking(1), spread_by(0.12, taking(1.1))).outcome(), "noisy");
  EXPECT_EQ(Compared(taking(1), spread_by(0.03, taking(1.1))).outcome(), "worse");
  EXPECT_EQ(
      Compared(taking(1, "link/upload"), spread_by(0.03, taking(1.1, "link/upload"))).outcome(),
      "noisy");
  EXPECT_EQ(Compared(taking(1, "link/upload"), taking(1.1, "link/upload")).outcome(), "worse");
  const auto launching = [](double factor) {
    Row row = taking(factor, "link/launch");
    row.time->clock = "host";
    return row;
  };
  EXPECT_EQ(Compared(launching(1), launching(1.1)).outcome(), "noisy");
  EXPECT_EQ(Compared(launching(1), launching(1.15)).outcome(), "worse");
}

RC_GTEST_PROP(Compare, TheOtherWayRoundGivesTheOppositeOutcome, ()) {
  const auto any_row = [] {
    return spread_by(*rc::gen::inRange(0, 100) / 1e3, taking(*rc::gen::inRange(800, 1200) / 999.7));
  };
  const Row a = any_row();
  const Row b = any_row();
  RC_ASSERT((Compared(a, b).outcome() == "worse") == (Compared(b, a).outcome() == "better"));
  RC_ASSERT(Compared(a, a, 0).outcome() == "same");
}

TEST(Compare, ARowThatTurnsWrongOrFailsIsBrokenAndHasNoFigures) {
  using enum results::Status;
  const auto is = [](results::Status status) { return test::row_with(status, "cipher/aes"); };
  for (const auto status : {wrong, error}) {
    const Compared broken(document_of({taking(1), taking(1, "b")}),
                          document_of({is(status), taking(1, "b")}));
    EXPECT_EQ(conclusion_text(broken.all), "FAIL at a threshold of 5%: 1 broken, 1 same.");
    EXPECT_FALSE(broken.all.changes[0].time);
  }
  EXPECT_EQ(Compared(is(wrong), is(wrong)).outcome(), "failing");
  EXPECT_FALSE(Compared(is(wrong), is(wrong)).all.passes());
  EXPECT_EQ(Compared(is(wrong), taking(1)).outcome(), "mended");
  EXPECT_TRUE(Compared(is(wrong), taking(1)).all.passes());
  EXPECT_EQ(Compared(taking(1), is(unsupported)).outcome(), "lost");
  EXPECT_EQ(Compared(is(unsupported), taking(1)).outcome(), "unmeasured");
}

TEST(Compare, ErrorIsExactOnTheSameInputsAndLooseOnOthers) {
  EXPECT_EQ(Compared(with_error(1), with_error(1.1)).outcome(), "worse");
  EXPECT_EQ(Compared(with_error(0), with_error(0.5)).outcome(), "same");
  Row with_nan = with_error(1);
  with_nan.accuracy->lost = 1;
  EXPECT_EQ(Compared(with_error(1), with_nan).outcome(), "worse");
  const auto reseeded = [](double ulp) {
    Document document = document_of({with_error(ulp, false)});
    document.seed = 2;
    return Compared(document_of({with_error(1, false)}), document).outcome();
  };
  EXPECT_EQ(reseeded(1.5), "noisy");
  EXPECT_EQ(reseeded(2.5), "worse");
}

TEST(Compare, EnergyIsJudgedAsTimeIs) {
  const auto costing = [](double joules) {
    Row row = taking(1);
    row.energy = {.per_unit = joules, .steady = true};
    return row;
  };
  const Compared hungrier(costing(1e-9), costing(1.1e-9));
  EXPECT_EQ(hungrier.outcome(), "worse");
  EXPECT_EQ(energy_text(hungrier.all.changes[0]), "1.00 nJ/B to 1.10 nJ/B: +10.0% (+5.5..+14.7%)");
  EXPECT_EQ(Compared(costing(1e-9), costing(1.03e-9), 0.01).outcome(), "noisy");
}

TEST(Compare, AcrossDevicesListsTheUnsharedRowsAndTheSetUp) {
  results::Device other{.id = "opencl:0",
                        .name = "APU",
                        .host = "node",
                        .driver = "2",
                        .compiler = "new",
                        .clock_hz = 2e9};
  results::Device first = a_gpu();
  first.compiler = "old";
  first.clock_hz = 1e9;
  const Compared both(document_of({taking(1, "s/a"), taking(1, "s/b")}, first),
                      document_of({taking(1, "s/b"), taking(1, "s/c")}, other));
  EXPECT_EQ(both.outcome(), "same");
  for (const std::string& text : {to_table(both.all, false), to_markdown(both.all)}) {
    for (const char* part :
         {"cuda:0 s/a: 1.000 TB/s", "opencl:0 s/c", "device: cuda:0 GPU to opencl:0 APU",
          "driver: 1 to 2", "compiler: old to new", "clock: 1000 MHz to 2000 MHz"})
      EXPECT_THAT(text, HasSubstr(part));
  }
  const auto json = nlohmann::json::parse(to_json(both.all));
  EXPECT_EQ(json["only_old"][0]["benchmark"], "s/a");
  EXPECT_EQ(json["rows"][0]["time"]["change"], 0);
  EXPECT_EQ(json["passed"], true);
}

TEST(Compare, NothingSharedDoesNotPass) {
  EXPECT_THAT(conclusion_text(Compared(taking(1, "a"), taking(1, "b")).all),
              HasSubstr("FAIL at a threshold of 5%: nothing is shared"));
  EXPECT_FALSE(Compared(Document(), Document()).all.passes());
}

TEST(Compare, ARunThatHasLostADeviceOrItsEndDoesNotPass) {
  const Document whole = document_of({taking(1, "a"), taking(1, "b")});
  Document part = document_of({taking(1, "a")});
  EXPECT_TRUE(Compared(whole, part).all.passes());
  part.complete = false;
  EXPECT_THAT(conclusion_text(Compared(whole, part).all),
              HasSubstr("FAIL at a threshold of 5%: the new run was cut short"));
  EXPECT_FALSE(Compared(whole, document_of({taking(1, "a"),
                                            test::row_with(results::Status::error, "device/open")}))
                   .all.passes());
}

TEST(Compare, OneLongBaselineServesAFleet) {
  const Document baseline =
      document_of({taking(1, "a"), taking(1, "b"), taking(1, "c"), taking(2, "d"), taking(1, "e")});
  Document fleet{.complete = true};
  for (const char* host : {"node", "x", "y"})
    test::add_device(fleet, a_gpu(host), {taking(2, "d"), taking(*host == 'y' ? 2 : 1, "b")});
  const Compared both(baseline, fleet);
  EXPECT_EQ(both.all.count(Outcome::same), 5);
  EXPECT_EQ(both.all.changes.at(5).outcome, Outcome::worse);
}

TEST(Compare, ANewAxisOrphansNoBaseline) {
  const Compared both(document_of({with_params({{"n", 8U}})}),
                      document_of({with_params({{"cache", "hot"}, {"n", 8U}}, {}, 1e9),
                                   with_params({{"cache", "cold"}, {"n", 8U}}, {"cache"})}));
  EXPECT_EQ(both.outcome(), "same");
  EXPECT_EQ(both.all.unpaired.after.size(), 1);
  EXPECT_EQ(Compared(with_params({{"n", 8U}}), with_params({{"n", 9U}})).outcome(), "not one pair");
}

TEST(Compare, DefaultSizesThatDifferGoByRate) {
  Row larger = with_params({{"bytes", 2U}}, {"bytes"});
  larger.time = taking(2).time;
  const Compared both(with_params({{"bytes", 1U}}, {"bytes"}), larger);
  EXPECT_EQ(both.outcome(), "same");
  EXPECT_TRUE(both.all.changes[0].by_rate);
  EXPECT_EQ(Compared(with_params({{"bytes", 1U}}), larger).outcome(), "not one pair");
  EXPECT_EQ(Compared(with_params({{"n", 1U}}, {"n"}), with_params({{"n", 2U}}, {"n"})).outcome(),
            "not one pair");
}

TEST(Compare, AUsersKernelGoesByTimeWhateverItsWorkSays) {
  Row recounted = taking(1, "kernel/saxpy");
  recounted.rate->value /= 2;
  EXPECT_EQ(Compared(taking(1, "kernel/saxpy"), recounted).outcome(), "same");
}

TEST(Compare, PairsDevicesByNameThenModelThenId) {
  const auto pairs = [](const std::vector<results::Device>& before,
                        const std::vector<results::Device>& after) {
    Both<Document> documents;
    for (const auto& device : before) test::add_device(documents.before, device, {taking(1)});
    for (const auto& device : after) test::add_device(documents.after, device, {taking(1)});
    std::vector<std::string> names;
    for (const auto& [a, b] : pair_up(documents.before, documents.after).devices)
      names.push_back(fmt::format("{} {}>{} {}", a->host, a->id, b->host, b->id));
    return names;
  };
  const results::Device cpu{.id = "cpu", .name = "Xeon", .host = "a"};
  EXPECT_THAT(pairs({a_gpu("a"), a_gpu("b")}, {a_gpu("b"), a_gpu("a"), a_gpu("c")}),
              ElementsAre("b cuda:0>b cuda:0", "a cuda:0>a cuda:0", "a cuda:0>c cuda:0"));
  EXPECT_THAT(pairs({a_gpu("a")}, {a_gpu("a"), cpu}), ElementsAre("a cuda:0>a cuda:0"));
  EXPECT_THAT(pairs({a_gpu("a"), cpu},
                    {a_gpu("b"), a_gpu("b", "cuda:1"), {.id = "cpu", .name = "Epyc", .host = "b"}}),
              ElementsAre("a cuda:0>b cuda:0", "a cuda:0>b cuda:1", "a cpu>b cpu"));
}

}  // namespace
}  // namespace kerngauge::report
