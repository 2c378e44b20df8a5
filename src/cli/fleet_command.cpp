// `check` and `run` with a device for each rank.
#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "cli/checking.hpp"
#include "cli/ranks.hpp"
#include "cli/screen.hpp"
#include "cli/showing.hpp"
#include "cli/signals.hpp"
#include "report/health/text.hpp"
#include "report/health/verdict.hpp"
#include "results/json.hpp"
#include "results/merging.hpp"
#include "results/reading.hpp"
#include "system/text.hpp"

namespace kerngauge::cli {
namespace {

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// What only the leader has. A fault in it is everyone's.
struct Leader {
  Leader(const Arguments& arguments, Ranks& ranks) {
    const std::string failure = failure_of([&] {
      if (ranks.rank() != 0) return;
      outputs.emplace(arguments);
      good = known_good(arguments);
    });
    if (const std::string first = ranks.share(failure)[0]; !first.empty())
      throw InvalidArgument(first);
  }

  std::optional<Outputs> outputs;
  std::optional<results::Document> good;
};

/// A rank's device and its rows, or why it has none.
struct Post {
  Post(const suites::Catalog& catalog, const Arguments& arguments, bool checks, Ranks& ranks) {
    const run::Benchmarks benchmarks = run::select_benchmarks(catalog, arguments.patterns);
    bool is_wrong_call = !arguments.devices.empty();
    failure = failure_of([&] {
      device = chosen(arguments.devices, ranks.local_rank());
      is_wrong_call = true;
      if (!checks)
        rows = run::plan_for_patterns(benchmarks, arguments.patterns, {device}, arguments.settings,
                                      arguments.full)[0]
                   .rows;
    });
    const auto failures = ranks.share(is_wrong_call ? failure : "");
    if (std::ranges::count(failures, "") == 0) throw InvalidArgument(failures[0]);

    const auto hosts = ranks.share(measure::host_name());
    const auto hardware = ranks.share(failure.empty() ? run::hardware_of(device) : "");
    std::vector<run::Member> members;
    for (std::size_t i = 0; i < hosts.size(); ++i) members.push_back({hosts[i], hardware[i]});
    seat = run::seats_of(members)[ranks.rank()];
  }

  /// Only its own entry of the list has to exist.
  DeviceInfo chosen(const std::vector<std::string>& ids, unsigned local_rank) {
    const auto own = [&](const auto& list) { return list[local_rank % list.size()]; };
    if (!ids.empty()) {
      device.id = system::trimmed(own(ids));
      return own(run::select_devices({device.id}));
    }
    const std::vector<DeviceInfo> all = run::devices_to_check();
    if (const auto lost = run::lost_gpus(all); lost && (!all[0].is_gpu || local_rank >= all.size()))
      throw Error(*lost);
    return own(all);
  }

  DeviceInfo device{.id = "cuda"};
  std::vector<results::Row> rows;
  std::string failure;
  run::Seat seat;
};

run::Observer observer_for(const Ranks& ranks, ProgressLine& progress) {
  const bool leads = ranks.rank() == 0;
  return {.begun = [](const results::Document& /*begun*/) {},
          .starting =
              [&, leads](const results::Row& row) {
                if (leads) progress.begin(row.benchmark);
              },
          .advanced =
              [&, leads](double share) {
                if (leads) progress.advance(share);
              },
          .finished = [](const results::Document& /*so_far*/) {},
          .wants_stop = is_signalled};
}

results::Document own_part(const run::Checkup& checkup, bool checks, const Post& post,
                           Ranks& ranks) {
  ProgressLine progress;
  unsigned meetings = 0;
  const auto meet = [&] {
    ++meetings;
    ranks.meet();
  };
  std::string failure = post.failure;
  results::Document begun = run::begin_document(checkup, post.device, post.seat);
  if (checks && failure.empty()) {
    try {
      return check_device(checkup, post.device, post.seat, meet, observer_for(ranks, progress));
    } catch (const std::exception& error) {
      failure = error.what();
    }
  }
  // The other ranks wait for this one at each meeting that is left.
  while (meetings < (checks ? run::meetings_of(post.seat) : 1)) meet();
  if (!failure.empty()) return run::without_device(post.device.id, failure, std::move(begun));
  run::Runner runner(std::move(begun), checkup.options, observer_for(ranks, progress));
  runner.document.complete = runner.measure(post.device, post.rows);
  return std::move(runner.document);
}

}  // namespace

ExitStatus fleet_command(const suites::Catalog& catalog, const Arguments& arguments, bool checks,
                         Ranks& ranks) {
  check_options(arguments.options);
  Leader leader(arguments, ranks);
  const Post post(catalog, arguments, checks, ranks);
  catch_stop_signals();
  if (leader.outputs)
    leader.outputs->checkpoint(measure::begin_document({}, arguments.options, arguments.typed));
  const run::Checkup checkup{catalog, arguments.options, arguments.soak, arguments.typed};
  std::vector<std::string> texts = ranks.gather(to_json(own_part(checkup, checks, post, ranks)));
  if (!leader.outputs) return all_well;

  std::vector<results::Part> parts;
  for (std::string& text : texts)
    parts.push_back({fmt::format("rank {}", parts.size()),
                     results::document_from_json(std::exchange(text, {}))});
  results::Document document = results::merged(std::move(parts));
  if (checks) {
    const bool complete = document.complete;
    const ExitStatus status =
        show_verdicts(with_verdicts(std::move(document), leader.good), arguments, *leader.outputs);
    return complete ? status : failed;
  }
  report::name_outliers(document);
  const bool written =
      show_whole(document, *leader.outputs, document.devices.size() <= report::most_devices_shown);
  return written && run::succeeded(document) ? all_well : failed;
}

}  // namespace kerngauge::cli
