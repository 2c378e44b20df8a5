// A kernel that a user wrote: its source, what it takes, and a launch of it in three dimensions.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <kerngauge/error.hpp>
#include <optional>
#include <string>
#include <vector>

namespace kerngauge::device {

enum class Language : std::uint8_t { opencl, cuda, shared_dialect };

struct Source {
  std::filesystem::path path;  ///< As messages show it.
  std::string text;
  Language language;
  std::string fingerprint;  ///< Of the text and of all that it includes from the user's folders.
  /// False where a macro or an option names an include, which the fingerprint may then miss.
  bool is_traced = true;
};

/// The compiler refuses a kernel, which leaves the device as it was.
class CompileError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// As much as the compiler tells. In CUDA, a structure of eight bytes may hold a pointer.
struct Parameter {
  enum class Kind : std::uint8_t {
    value,
    pointer,
    local_pointer,
    value_or_pointer,
    image_or_sampler
  };

  Kind kind;
  std::string description;
  /// Of the value, or of what it points to.
  std::optional<unsigned> bytes;
  std::optional<bool> is_float;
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
