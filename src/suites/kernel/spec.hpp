// A user's description of a kernel, as docs/own-kernels.md defines it.
#pragma once

#include <functional>
#include <set>
#include <variant>

#include "device/launch.hpp"
#include "measure/judge/operand.hpp"
#include "results/params.hpp"
#include "suites/kernel/declarations.hpp"

namespace kerngauge::suites::kernel {

using measure::Element;
using measure::Values;
using measure::Whole;

using Names = std::set<std::string>;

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

struct Scalar {
  std::string name;  ///< As expressions know it. A struct's field has one such as "params.scale".
  Element type;
  Formula value;
  std::uint64_t offset = 0;  ///< In its struct.
};

/// A field that holds the address of an array.
struct Pointer {
  std::string array;
  Place place;
  std::uint64_t offset = 0;
};

/// A struct, a vector or a complex number, with its nested members laid flat.
struct Struct {
  std::vector<Scalar> scalars;
  std::vector<Pointer> pointers;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;

  static Struct of(Scalar scalar);
  /// Puts the member at the next offset that its alignment allows.
  void append(Struct member);
  /// Raises the alignment to this, and pads the end.
  void finish(std::uint64_t least_alignment);
};

/// All of CUDA's constant memory.
inline constexpr std::uint64_t most_struct_bytes = 65536;

struct Array {
  Element type;  ///< For complex numbers, the type of their two parts.
  bool is_complex = false;
  std::vector<Formula> shape;  ///< Slowest side first. If it is empty, a file gives the shape.
  Origin fill;
  Origin expected;
  bool is_output = false;
  bool is_scratch = false;    ///< The kernel may write it, and nothing checks it.
  bool is_unordered = false;  ///< It is compared as a multiset.
  Element reference_type;
  measure::Tolerance tolerance;
  std::optional<device::ImageForm> image;  ///< Its sides are 0 here, because `shape` has them.

  [[nodiscard]] bool is_input() const { return !is_output && !is_scratch; }
};

struct Argument {
  std::string name;
  Place place;
  std::variant<Scalar, Struct, Array> kind;
  std::optional<std::string> symbol;  ///< The source's variable that it fills.

  /// Null unless it is an array.
  [[nodiscard]] const Array* array() const { return std::get_if<Array>(&kind); }
  /// The scalar that it is, or those that it holds.
  [[nodiscard]] std::span<const Scalar> scalars() const;
  [[nodiscard]] std::span<const Pointer> pointers() const;
};

/// One launch of a kernel.
struct Step {
  std::string kernel;
  Place place;
  std::vector<Formula> global, local, shared;
  std::vector<std::size_t> arguments;  ///< Their places among the spec's.
  std::shared_ptr<const device::Source> source;
  std::shared_ptr<const SourceText> text;
  std::vector<std::string> options;
  bool has_texture_references = false;
};

class PythonReference;

struct PythonFunction {
  std::filesystem::path file;
  std::string name;
  Place place;
  std::shared_ptr<PythonReference> running;  ///< Null if the spec was read without running it.
};

struct Axis {
  std::string name;
  std::vector<results::Value> values;
  bool is_macro = false;
  bool is_text = false;     ///< Its value takes the place of {name} somewhere in the spec.
  bool picks_data = false;  ///< One such place is a type or a data file.
};

struct Spec {
  std::filesystem::path path;
  std::string name;
  std::vector<Step> steps;
  std::vector<Step> reference;
  std::optional<PythonFunction> python;  ///< A reference in place of those steps.
  std::optional<Formula> where;
  std::optional<Formula> bytes, ops, items;
  std::optional<device::Unit> unit;  ///< The hardware that limits the `ops`.
  std::vector<Axis> axes;
  std::vector<Argument> arguments;
  std::vector<std::filesystem::path> files;  ///< Itself, and every file that it may lead to.
  std::string fingerprint;                   ///< Of its text and of every file that it leads to.
  std::vector<std::string> warnings;         ///< For each of its rows.
  /// Set if an axis is text. Call `under` instead.
  std::function<const Spec&(const results::Params&)> variant_for;

  /// The spec with these values in the place of each {name}, where this one has each axis's first.
  /// A variant lives as long as this spec, and has no fingerprint or warnings of its own.
  [[nodiscard]] const Spec& under(const results::Params& params) const {
    return variant_for ? variant_for(params) : *this;
  }
  /// The kernel's steps, and then the reference's.
  [[nodiscard]] std::vector<const Step*> all_steps() const;
  /// The argument's place in `arguments`, or their number if none has this name.
  [[nodiscard]] std::size_t index_of(const std::string& argument) const;
  /// Whether the steps get the argument: by name, through a pointer in a struct, or as a symbol.
  [[nodiscard]] bool passes(const Argument& argument, std::span<const Step> to) const;
  /// The first output that nothing checks, or the kernel if it has none.
  [[nodiscard]] std::optional<Place> unchecked() const;
};

}  // namespace kerngauge::suites::kernel
