// A kernel that a user wrote: its source, what it takes, and a launch of it in three dimensions.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <kerngauge/error.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerngauge::device {

enum class Language : std::uint8_t { opencl, cuda, shared_dialect, ptx, cubin };

constexpr bool is_compiled(Language language) {
  return language == Language::ptx || language == Language::cubin;
}

/// With `either`, nvcc compiles what NVRTC refuses.
enum class CudaCompiler : std::uint8_t { either, nvrtc, nvcc };

struct Source {
  std::filesystem::path path;  ///< As messages show it.
  std::string text;
  Language language;
  std::string fingerprint;  ///< Of the text and of all that it includes from the user's folders.
  /// False where a macro or an option names an include, which the fingerprint may then miss.
  bool is_traced = true;
  CudaCompiler compiler = CudaCompiler::either;
};

/// The compiler refuses a kernel, which leaves the device as it was.
class CompileError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The first errors in a compiler's log, without the warnings before them.
std::string first_errors_in(const std::string& log);
/// Throws Unsupported if ptxas says in this log that the kernel has too much shared memory.
void require_shared_fits(const std::string& log);

/// A kernel's parameter, as far as the compiler describes it. In CUDA, a structure of eight bytes
/// may hold a pointer, and a texture is an integer of eight bytes.
struct Parameter {
  enum class Kind : std::uint8_t {
    value,
    pointer,
    local_pointer,
    value_or_pointer,
    image,
    sampler
  };

  Kind kind;
  std::string description;
  /// The size and kind of the value, or of what it points to. A structure has no `is_float`.
  std::optional<unsigned> bytes;
  std::optional<bool> is_float;
  /// "bf16", "e4m3" or "e5m2" for one of CUDA's classes for those, or a pointer to one.
  std::string short_float;
  /// For an OpenCL image: its type, such as "image2d_t", and whether the kernel may write it.
  std::string image_type;
  bool is_written = false;
};

/// A `__constant__` or `__device__` variable.
struct Variable {
  std::string name;    ///< As the source has it, with its namespaces.
  std::string symbol;  ///< As the compiled code has it.
  std::uint64_t bytes = 0;
  std::optional<unsigned> alignment;
  std::optional<bool> is_float;  ///< Known only for a single number.
  /// It is a constant that the kernel reads, and that the source gives no value.
  bool is_blank_constant = false;
  std::uintptr_t address = 0;  ///< Set once the code is loaded, if the program asks for it.
};

/// What a user's compiled kernel takes.
struct Interface {
  std::string symbol;  ///< The kernel's name in the compiled code.
  std::vector<Parameter> parameters;
  std::vector<Variable> variables;

  /// Finds a variable by its name, with or without its namespaces. Null if there is none.
  [[nodiscard]] const Variable* variable(const std::string& name) const;
};

/// Whether `name` is `whole`, or is what follows some of its namespaces.
bool is_name_of(std::string_view name, std::string_view whole);

/// How a kernel reads an image. The enumerations are in CUDA's order.
struct Sampling {
  enum class Address : std::uint8_t { wrap, clamp, mirror, border };
  enum class Filter : std::uint8_t { nearest, linear };

  Address address = Address::clamp;
  Filter filter = Filter::nearest;
  bool is_normalized = false;  ///< Coordinates run from 0 to 1.
};

struct ImageForm {
  enum class Number : std::uint8_t { floating, signed_integer, unsigned_integer };

  std::vector<std::uint64_t> sides;  ///< The width, and then any height and depth.
  unsigned channels = 1;
  Number number = Number::floating;
  unsigned channel_bytes = 4;
  Sampling sampling;
  bool is_scaled = false;   ///< The kernel sees integers as floats from 0, or from -1, to 1.
  bool is_surface = false;  ///< CUDA passes a surface, and not a texture.
  bool is_buffer = false;   ///< It is one row of pixels in plain memory.

  [[nodiscard]] std::uint64_t side(std::size_t i) const { return i < sides.size() ? sides[i] : 1; }
};

using Triple = std::array<std::uint64_t, 3>;

struct Geometry {
  Triple groups{1, 1, 1};
  Triple local{1, 1, 1};
  unsigned dimensions = 1;
  /// In bytes. OpenCL gives one to each `__local` parameter, and CUDA takes their sum.
  std::vector<std::uint64_t> shared;
};

constexpr std::uint64_t volume(const Triple& sides) { return sides[0] * sides[1] * sides[2]; }

}  // namespace kerngauge::device
