// Records as JSON values, for the formats that are made of them.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "results/fields.hpp"

namespace kerngauge::results {

using Json = nlohmann::ordered_json;

template <class T>
Json written(const T& value) {
  Json json;
  if constexpr (Plain<T>) {
    json = value;
  } else if constexpr (std::is_enum_v<T>) {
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
    // The library copies an object's members whenever it grows.
    json = Json::object();
    std::size_t count = 0;
    fields(value, [&](const char* /*name*/, const auto& /*field*/) { ++count; });
    json.get_ref<Json::object_t&>().reserve(count);
    fields(value, [&](const char* name, const auto& field) { json[name] = written(field); });
  }
  return json;
}

/// With an `indent` of -1, on one line. Text that is not UTF-8, as a driver's may be, is mended.
std::string dumped(const Json& json, int indent);

/// `head` with one more field, a list of `count` items, which never all stand as a tree.
/// `item` is called from many threads.
std::string dumped_with_list(const Json& head, const char* name, std::size_t count,
                             const std::function<Json(std::size_t)>& item, int indent = 1);

}  // namespace kerngauge::results
