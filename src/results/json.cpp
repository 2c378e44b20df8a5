#include "results/json.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "results/json_value.hpp"
#include "system/threads.hpp"

namespace kerngauge::results {

namespace {

/// Nobody reads a longer list by eye, and indenting adds half to its size.
constexpr std::size_t most_indented = 10'000;

}  // namespace

// Only ASCII is written, so that no character can steer a terminal that shows it.
std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

std::string dumped_with_list(const Json& head, const char* name, std::size_t count,
                             const std::function<Json(std::size_t)>& item, int indent) {
  std::vector<std::string> items(count);
  system::in_parallel(count, 1000, [&](std::uint64_t first, std::uint64_t size) {
    for (std::uint64_t i = first; i < first + size; ++i) {
      items[i] = dumped(item(i), count <= most_indented ? indent : -1);
      if (count <= most_indented) boost::replace_all(items[i], "\n", "\n  ");
      items[i].shrink_to_fit();
    }
  });
  std::string text = dumped(head, indent);
  text.resize(text.find_last_not_of('\n', text.size() - 2) + 1);
  text += fmt::format(",\n \"{}\": [", name);
  std::size_t size = text.size() + 8;
  for (const std::string& one : items) size += one.size() + 4;
  text.reserve(size);
  for (std::size_t i = 0; i < count; ++i)
    (text += i == 0 ? "\n  " : ",\n  ") += std::exchange(items[i], {});
  text += "\n ]\n}\n";
  return text;
}

std::string to_json(const Document& document) {
  Json head;
  fields(document, [&](const char* name, const auto& field) {
    if constexpr (!std::is_same_v<decltype(field), const std::vector<Row>&>)
      head[name] = written(field);
  });
  return dumped_with_list(head, "results", document.results.size(),
                          [&](std::size_t i) { return written(document.results[i]); });
}

std::string to_json(const Row& row) { return dumped(written(row), -1); }
std::string to_json(const std::vector<Row>& rows) { return dumped(written(rows), -1); }

}  // namespace kerngauge::results
