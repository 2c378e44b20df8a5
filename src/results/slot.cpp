#include "results/slot.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "results/fields.hpp"
#include "results/reading.hpp"

namespace kerngauge::results {
namespace {

template <class T>
constexpr const char* wanted = Is<T, bool>                               ? "true or false"
                               : std::is_unsigned_v<T>                   ? "a count"
                               : std::is_integral_v<T>                   ? "a whole number"
                               : std::is_floating_point_v<T>             ? "a number"
                               : Is<T, std::string> || std::is_enum_v<T> ? "text"
                               : Is<T, Value>                            ? "a number or text"
                               : List<T> && !Is<T, Params>               ? "a list"
                                                                         : "an object";

template <class T>
std::optional<T> number_in(Scalar scalar) {
  if (scalar.kind != Scalar::Kind::number) return std::nullopt;
  T number{};
  const char* last = std::to_address(scalar.text.end());
  const auto [end, error] = std::from_chars(std::to_address(scalar.text.begin()), last, number);
  if (error == std::errc() && end == last) return number;
  if constexpr (std::is_integral_v<T>) {
    // Other tools write 4096 back as 4096.0.
    const double real = number_in<double>(scalar).value_or(0.5);
    if (real == std::floor(real) && std::abs(real) < 0x1p53 &&
        std::in_range<T>(static_cast<std::int64_t>(real)))
      return static_cast<T>(real);
  }
  return std::nullopt;
}

template <class Enum, std::size_t Count>
Enum named(std::string_view name, const std::array<Enum, Count>& all) {
  for (const Enum value : all) {
    if (name == name_of(value)) return value;
  }
  throw Misfit(fmt::format("has the unknown value '{:.40}'", name));
}

template <class T>
std::optional<T> converted(Scalar scalar) {
  if constexpr (Is<T, bool>) {
    if (scalar.kind == Scalar::Kind::truth) return scalar.text == "true";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return number_in<T>(scalar);
  } else if constexpr (Is<T, Value>) {
    if (const auto number = number_in<std::uint64_t>(scalar)) return *number;
    return std::string(scalar.text);
  } else if (scalar.kind == Scalar::Kind::text) {
    if constexpr (Is<T, std::string>) return std::string(scalar.text);
    if constexpr (Is<T, Status>) return named(scalar.text, statuses);
    if constexpr (Is<T, Flaw>) return named(scalar.text, flaws);
    if constexpr (Is<T, Trait>) return named(scalar.text, all_traits);
    if constexpr (Is<T, Resource>) return named(scalar.text, resources);
    if constexpr (Is<T, Action>) return named(scalar.text, actions);
    if constexpr (Is<T, Verdict>) return named(scalar.text, verdicts);
  }
  return std::nullopt;
}

/// What printers and comparisons divide by, and the rule that a wrong row has no figures.
void admit(Row& row) {
  if (row.benchmark.empty() || row.device.empty()) throw Misfit("names no benchmark or no device");
  if (row.status == Status::error && row.time && !row.message)
    throw Misfit("has a time and no status");
  if (row.status != Status::ok && row.status != Status::unchecked) {
    row.time.reset();
    row.rate.reset();
    row.baseline.reset();
    row.energy.reset();
    row.comparisons.clear();
  }
  if (row.time && (row.time->median <= 0 || row.time->low.value_or(1) <= 0))
    throw Misfit("has a time that is not above 0");
  if (row.rate && (row.rate->value <= 0 || row.rate->limit.value_or(1) <= 0))
    throw Misfit("has a rate or a limit that is not above 0");
  if (row.rate && row.rate->peak && row.rate->peak->value <= 0)
    throw Misfit("has a peak that is not above 0");
  if (row.time) row.time->samples.shrink_to_fit();
}

}  // namespace

struct Slot::Form {
  void (*set)(void* place, Scalar scalar);
  Slot (*open)(void* place, bool is_list);
  Slot (*member)(void* place, std::string_view key);
  void (*end_member)(void* place);
};

template <class T>
struct Slot::FormOf {
  static constexpr bool is_scalar = Plain<T> || std::is_enum_v<T> || Is<T, Value>;

  static T& at(void* place) { return *static_cast<T*>(place); }
  [[noreturn]] static void refuse() { throw Misfit(fmt::format("must be {}", wanted<T>)); }

  static void set(void* place, Scalar scalar) {
    if constexpr (Optional<T>) {
      if (scalar.kind != Scalar::Kind::null) of(at(place).emplace()).set(scalar);
    } else if constexpr (is_scalar) {
      auto value = converted<T>(scalar);
      if (!value) refuse();
      at(place) = std::move(*value);
    } else {
      refuse();
    }
  }

  static Slot open(void* place, bool is_list) {
    if constexpr (Optional<T>) {
      return of(at(place).emplace()).open(is_list);
    } else {
      if (is_scalar || is_list != (List<T> && !Is<T, Params>)) refuse();
      if constexpr (List<T>) {
        if (!at(place).empty()) throw Misfit("is there twice");
      }
      return of(at(place));
    }
  }

  static Slot member(void* place, std::string_view key) {
    Slot found;
    if constexpr (Is<T, Params>) {
      if (find(at(place), key) != nullptr) throw Misfit("is there twice");
      if (at(place).size() == most_params)
        throw Misfit(fmt::format("is past the limit of {} params", most_params));
      found = of(at(place).emplace_back(key, Value()).second);
    } else if constexpr (List<T>) {
      found = of(at(place).emplace_back());
    } else if constexpr (!is_scalar && !Optional<T>) {
      fields(at(place), [&](std::string_view name, auto& field) {
        if (name == key) found = of(field);
      });
    }
    return found;
  }

  static void end_member(void* place) {
    if constexpr (Is<T, std::vector<Row>>) admit(at(place).back());
    if constexpr (Is<T, std::vector<Device>>) {
      if (at(place).back().id.empty()) throw Misfit("has no id");
    }
  }

  static constexpr Form form{set, open, member, end_member};
};

template <class T>
Slot Slot::of(T& value) {
  Slot slot;
  slot.place_ = &value;
  slot.form_ = &FormOf<T>::form;
  return slot;
}

Slot::Slot(Document& document) : Slot(of(document)) {}
Slot::Slot(Row& row) : Slot(of(row)) {}
Slot::Slot(std::vector<Row>& rows) : Slot(of(rows)) {}

void Slot::set(Scalar scalar) const {
  if (form_ != nullptr) form_->set(place_, scalar);
}
Slot Slot::open(bool is_list) const {
  return form_ != nullptr ? form_->open(place_, is_list) : Slot();
}
Slot Slot::member(std::string_view key) const {
  return form_ != nullptr ? form_->member(place_, key) : Slot();
}
void Slot::end_member() const {
  if (form_ != nullptr) form_->end_member(place_);
}

}  // namespace kerngauge::results
