// Where in a record the next value of a JSON text goes. A fleet's results would take gigabytes as a
// tree of JSON values, so the parser's events fill the records directly.
#pragma once

#include <stdexcept>
#include <string_view>

#include "results/results.hpp"

namespace kerngauge::results {

struct Scalar {
  enum class Kind : std::uint8_t { null, truth, number, text };

  Kind kind;
  std::string_view text;  ///< As it was written, if it is not itself text.
};

/// What is wrong with a value, to follow the name of its place: "must be a number".
struct Misfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Its calls throw Misfit.
class Slot {
 public:
  /// It takes anything, and keeps nothing.
  Slot() = default;
  explicit Slot(Document& document);
  explicit Slot(Row& row);
  explicit Slot(std::vector<Row>& rows);

  void set(Scalar scalar) const;
  /// Gives the slot that is asked for the list's or the object's members.
  [[nodiscard]] Slot open(bool is_list) const;
  /// A field of an object, or the next item of a list.
  [[nodiscard]] Slot member(std::string_view key) const;
  /// After a member that is itself a list or an object.
  void end_member() const;

 private:
  struct Form;
  template <class T>
  struct FormOf;
  template <class T>
  static Slot of(T& value);

  void* place_ = nullptr;
  const Form* form_ = nullptr;
};

}  // namespace kerngauge::results
