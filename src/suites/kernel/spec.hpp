// A user's description of a kernel, as docs/own-kernels.md defines it.
#pragma once

#include <variant>

#include "device/own_kernel.hpp"
#include "measure/judge/operand.hpp"
#include "results/params.hpp"

namespace kerngauge::suites::kernel {

using measure::Element;
using measure::Values;
using measure::Whole;

/// A line of the spec.
struct Place {
  std::string file_and_line;

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InvalidArgument(file_and_line + ": " + cause);
  }
};

/// A number or an expression.
struct Formula {
  std::string text;
  Place place;
  std::optional<std::int64_t> integer;  ///< A plain one, which a double may not hold.
  /// Set for a part of a formula. Messages still show the whole `text`.
  std::optional<std::string> computed;
};

struct DataFile {
  std::filesystem::path path;
  Place place;
};

struct Uniform {
  Formula low, high;
};

/// Where an array's values come from.
using Origin = std::variant<std::monostate, Formula, DataFile, Uniform>;

inline bool is_given(const Origin& origin) { return origin.index() != 0; }

struct Argument {
  std::string name;
  Element type;
  Place place;
  std::optional<Formula> value;  ///< A scalar has this, and an array a count.
  std::optional<Formula> count;
  Origin fill;
  Origin expected;
  bool is_output = false;
  bool is_scratch = false;  ///< The kernel may write it, and nothing checks it.
  Element reference_type;
  measure::Tolerance tolerance;
};

/// A kernel of the source, and its launch.
struct Call {
  std::string kernel;
  Place place;
  std::vector<Formula> global, local, shared;
};

struct Axis {
  std::string name;
  std::vector<results::Value> values;

  [[nodiscard]] bool is_macro() const {
    return name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  }
};

struct Spec {
  std::filesystem::path path;
  std::string name;
  std::shared_ptr<const device::Source> source;
  std::vector<std::string> options;
  Call call;
  std::optional<Call> reference;
  std::optional<Formula> where;
  std::optional<Formula> bytes, ops, items;
  std::vector<Axis> axes;
  std::vector<Argument> arguments;
  std::vector<std::filesystem::path> files;  ///< Itself, and every file that it may lead to.
  std::string fingerprint;                   ///< Of its text and of every file that it leads to.
  std::vector<std::string> warnings;         ///< For each of its rows.

  /// The first output that nothing checks, or the kernel if it has none.
  [[nodiscard]] std::optional<Place> unchecked() const;
};

/// Throws InvalidArgument with the file and the line.
Spec read_spec(const std::filesystem::path& path);

}  // namespace kerngauge::suites::kernel
