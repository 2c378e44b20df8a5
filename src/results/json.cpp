#include "results/json.hpp"

#include <fmt/format.h>

#include "results/json_value.hpp"

namespace kerngauge::results {

std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string dumped_with_list(const Json& head, const char* name, std::size_t count,
                             const std::function<Json(std::size_t)>& item, int indent) {
  std::string text = dumped(head, indent);
  text.resize(text.find_last_not_of('\n', text.size() - 2) + 1);
  text += fmt::format(",\n \"{}\": [", name);
  for (std::size_t i = 0; i < count; ++i) {
    text += i == 0 ? "\n  " : ",\n  ";
    for (const char c : dumped(item(i), indent)) {
      text += c;
      if (c == '\n') text += "  ";
    }
  }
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
