#include <fmt/format.h>

#include <kerngauge/bench.hpp>

#include "bench/case_callable.hpp"
#include "measure/calls/measure_call.hpp"
#include "measure/document.hpp"
#include "report/summary.hpp"
#include "results/json.hpp"
#include "results/merging.hpp"
#include "results/reading.hpp"
#include "system/atomic_file.hpp"

namespace kerngauge {
namespace {

measure::CallRequest request_for(const BenchCase& what) {
  measure::CallRequest request{.row = {.benchmark = "kernel/" + what.name, .params = what.params},
                               .options = {.min_time = what.min_time,
                                           .seed = what.seed,
                                           .energy = what.energy,
                                           .unchecked = what.unchecked},
                               .amounts = {what.work.bytes, what.work.ops, what.work.items}};
  if (what.tolerance)
    request.tolerance = {{what.tolerance->ulp, what.tolerance->abs, what.tolerance->rel}};
  request.row.params.emplace_back("cache", what.hot_cache ? "hot" : "cold");
  if (!what.hot_cache) request.row.defaults = {"cache"};
  return request;
}

}  // namespace

ByteSpan BenchArguments::bytes_of(std::string_view name, std::size_t element_bytes) const {
  const auto entry = std::ranges::find(entries, name, &Entry::name);
  if (entry == entries.end()) throw InvalidArgument(fmt::format("no array is named '{}'", name));
  if (entry->element_bytes != element_bytes)
    throw InvalidArgument(fmt::format("an element of '{}' has {} bytes in this call, and not {}",
                                      name, entry->element_bytes, element_bytes));
  return entry->bytes;
}

BenchResult bench(const Device& device, const BenchCase& what) {
  const Stream stream = Stream::default_of(device);
  CaseCallable callable(what, stream);
  const results::Document document = measure_call(callable, stream, request_for(what));
  const results::Row& row = document.results[0];
  BenchResult result{.ok = row.status == results::Status::ok,
                     .text = report::summary_of(document),
                     .json = to_json(document)};
  if (row.accuracy) result.bits = row.accuracy->bits;
  if (!is_measured(row)) return result;
  result.time = Seconds(row.time->median);
  if (row.reference_time) result.speedup = *row.reference_time / row.time->median;
  return result;
}

void save(std::span<const BenchResult> results, const std::filesystem::path& file) {
  std::vector<results::Document> documents;
  for (const BenchResult& result : results)
    documents.push_back(results::document_from_json(result.json));
  if (documents.empty()) documents.push_back(measure::begin_document({}, {}, {}));
  system::replace_file(file, to_json(results::gathered(std::move(documents))));
}

}  // namespace kerngauge
