#include "results/json.hpp"

#include <kerngauge/error.hpp>
#include <nlohmann/json.hpp>

namespace kerngauge::results {
namespace {

using Json = nlohmann::ordered_json;

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// Each record lists its fields once, for both directions.
#define FIELD(name) visit(#name, record.name)

void fields(Is<Mismatch> auto& record, auto visit) {
  FIELD(index), FIELD(input), FIELD(expected), FIELD(got);
}
void fields(Is<Check> auto& record, auto visit) {
  FIELD(reference), FIELD(checked), FIELD(total), FIELD(wrong), FIELD(stray_bytes);
  FIELD(mismatches), FIELD(scope), FIELD(distinct);
}
void fields(Is<Time> auto& record, auto visit) {
  FIELD(median), FIELD(low), FIELD(high), FIELD(clock), FIELD(samples);
}
void fields(Is<Rate> auto& record, auto visit) {
  FIELD(value), FIELD(unit), FIELD(limit), FIELD(limit_basis), FIELD(is_latency);
  FIELD(memory_bytes_per_s), FIELD(memory_share);
}
void fields(Is<Comparison> auto& record, auto visit) { FIELD(name), FIELD(rate), FIELD(noisy); }
void fields(Is<Baseline> auto& record, auto visit) {
  FIELD(name), FIELD(one_thread), FIELD(all_threads), FIELD(threads), FIELD(one_thread_share);
  FIELD(all_threads_share), FIELD(slower);
}
void fields(Is<Kernel> auto& record, auto visit) {
  FIELD(name), FIELD(block), FIELD(grid), FIELD(compile_time), FIELD(cached), FIELD(registers);
  FIELD(shared_bytes), FIELD(private_bytes), FIELD(occupancy);
}
void fields(Is<Transfers> auto& record, auto visit) {
  FIELD(upload_time), FIELD(download_time), FIELD(shown);
}
void fields(Is<Special> auto& record, auto visit) {
  FIELD(kind), FIELD(inputs), FIELD(differ), FIELD(example);
}
void fields(Is<Accuracy> auto& record, auto visit) {
  FIELD(range), FIELD(inputs), FIELD(exhaustive), FIELD(max_ulp), FIELD(at), FIELD(mean_ulp);
  FIELD(max_absolute), FIELD(absolute_at), FIELD(correctly_rounded), FIELD(bound), FIELD(rule);
  FIELD(over_bound), FIELD(unbounded), FIELD(flushed), FIELD(lost), FIELD(first_binade);
  FIELD(by_binade), FIELD(specials), FIELD(time);
}
void fields(Is<Estimate> auto& record, auto visit) { FIELD(value), FIELD(low), FIELD(high); }
void fields(Is<PowerSample> auto& record, auto visit) {
  FIELD(time), FIELD(watts), FIELD(instant_watts), FIELD(celsius), FIELD(clock_hz);
}
void fields(Is<Energy> auto& record, auto visit) {
  FIELD(watts), FIELD(idle_watts), FIELD(per_unit), FIELD(over_idle), FIELD(rate), FIELD(start);
  FIELD(time), FIELD(steady), FIELD(sensor), FIELD(period), FIELD(instant_watts), FIELD(power_cap);
  FIELD(celsius), FIELD(clock_hz), FIELD(memory_clock_hz), FIELD(throttles), FIELD(other_processes);
  FIELD(marginal), FIELD(base_watts), FIELD(base_by_occupancy), FIELD(base_by_blocks), FIELD(trace);
}
void fields(Is<Row> auto& record, auto visit) {
  FIELD(benchmark), FIELD(host), FIELD(device), FIELD(params), FIELD(defaults), FIELD(status);
  FIELD(message), FIELD(warnings), FIELD(check), FIELD(time), FIELD(rate), FIELD(baseline);
  FIELD(kernel), FIELD(transfers), FIELD(notes), FIELD(comparisons), FIELD(accuracy), FIELD(energy);
  FIELD(instructions), FIELD(stage);
}
void fields(Is<Device> auto& record, auto visit) {
  FIELD(id), FIELD(name), FIELD(host), FIELD(driver), FIELD(compiler), FIELD(uuid);
  FIELD(compute_units), FIELD(clock_hz), FIELD(memory_bytes);
}
void fields(Is<Placing> auto& record, auto visit) { FIELD(params), FIELD(time), FIELD(energy); }
void fields(Is<Ranking> auto& record, auto visit) {
  FIELD(device), FIELD(best), FIELD(within_noise), FIELD(front);
}
void fields(Is<Tuning> auto& record, auto visit) {
  FIELD(spec), FIELD(fingerprint), FIELD(objective), FIELD(configurations), FIELD(problem_axes);
  FIELD(rankings);
}
void fields(Is<Document> auto& record, auto visit) {
  FIELD(schema), FIELD(version), FIELD(command), FIELD(seed), FIELD(started), FIELD(complete);
  FIELD(devices), FIELD(results), FIELD(tuning);
}

template <class T>
concept Plain = std::is_arithmetic_v<T> || Is<T, std::string>;
template <class T>
concept Optional = Is<T, std::optional<typename T::value_type>>;
template <class T>
concept List = Is<T, std::vector<typename T::value_type>>;

template <class T>
Json written(const T& value) {
  Json json;
  if constexpr (Plain<T>) {
    json = value;
  } else if constexpr (Is<T, Status>) {
    json = name_of(value);
  } else if constexpr (Is<T, Params>) {
    json = Json::object();
    for (const auto& [axis, setting] : value) {
      json[axis] = std::visit([](const auto& plain) { return Json(plain); }, setting);
    }
  } else if constexpr (Optional<T>) {
    if (value) json = written(*value);
  } else if constexpr (List<T>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(written(item));
  } else {
    fields(value, [&](const char* name, const auto& field) { json[name] = written(field); });
  }
  return json;
}

Status status_named(const std::string& name) {
  for (const Status status : statuses) {
    if (name == name_of(status)) return status;
  }
  throw InvalidArgument("the results have a row with the unknown status '" + name + "'");
}

template <class T>
void read(const Json& json, T& value) {
  if constexpr (Plain<T>) {
    json.get_to(value);
  } else if constexpr (Is<T, Status>) {
    value = status_named(json.get<std::string>());
  } else if constexpr (Is<T, Params>) {
    for (const auto& [axis, setting] : json.get_ref<const Json::object_t&>()) {
      value.emplace_back(axis, setting.is_string() ? Value(setting.template get<std::string>())
                                                   : Value(setting.template get<std::uint64_t>()));
    }
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (List<T>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else {
    const auto& object = json.get_ref<const Json::object_t&>();
    fields(value, [&](const char* name, auto& field) {
      if (const auto found = object.find(name); found != object.end()) read(found->second, field);
    });
  }
}

template <class T>
T parsed(std::string_view text) {
  try {
    T value;
    read(Json::parse(text), value);
    return value;
  } catch (const Json::exception& error) {
    throw InvalidArgument(std::string("the results cannot be read: ") + error.what());
  }
}

/// A driver's text need not be UTF-8.
std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const Document& document) { return dumped(written(document), 1) + "\n"; }
std::string to_json(const Row& row) { return dumped(written(row), -1); }
std::string to_json(const std::vector<Row>& rows) { return dumped(written(rows), -1); }

Document document_from_json(std::string_view text) {
  auto document = parsed<Document>(text);
  if (document.schema > schema_version) {
    throw InvalidArgument("the results are from a later kerngauge, " + document.version);
  }
  return document;
}

Row row_from_json(std::string_view text) { return parsed<Row>(text); }
std::vector<Row> rows_from_json(std::string_view text) { return parsed<std::vector<Row>>(text); }

}  // namespace kerngauge::results
