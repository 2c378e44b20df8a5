// The checked time, error and energy of code that the host launches. docs/bench.md is its guide.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <kerngauge/buffer.hpp>
#include <optional>
#include <string>
#include <variant>

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA has named it.

namespace kerngauge {

/// The same type as `cudaStream_t` and `CUstream`. It is null on the device `cpu`.
using CudaStream = CUstream_st*;

/// An array that kerngauge makes and hands to each call.
struct BenchArray {
  enum class Role : std::uint8_t {
    input,    ///< It is filled, and a call must not change it.
    output,   ///< It holds junk before a call, and is checked after it.
    updated,  ///< It is filled before a call, and is checked after it.
    scratch,  ///< It holds junk before a call, and nothing checks it.
  };

  std::string name;
  std::string type;  ///< As in a spec: "f32", "bf16", "u8" and so on.
  std::size_t count = 0;
  Role role = Role::input;
  /// Writes the array's bytes for a seed. Without it, floats are uniform from -1 to 1, and integers
  /// are uniform over their type.
  std::function<void(std::uint64_t seed, ByteSpan bytes)> fill = {};
};

/// The arrays of one call.
class BenchArguments {
 public:
  /// Throws InvalidArgument if no array has this name, or if its elements are not of T's size.
  template <class T>
  [[nodiscard]] std::span<T> get(std::string_view name) const {
    const ByteSpan bytes = bytes_of(name, sizeof(T));
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  /// For the library's own use.
  struct Entry {
    std::string_view name;
    std::size_t element_bytes;
    ByteSpan bytes;
  };
  std::vector<Entry> entries;

 private:
  [[nodiscard]] ByteSpan bytes_of(std::string_view name, std::size_t element_bytes) const;
};

/// What to measure. It needs `exact`, `reference` or both, unless it is `unchecked`.
struct BenchCase {
  /// The arguments are in the device's memory. The call may return before its work is done.
  using Call = std::function<void(const BenchArguments& arguments, CudaStream stream)>;

  /// An element passes if it is within any of these of its answer.
  struct Tolerance {
    double ulp = 0, abs = 0, rel = 0;
  };
  /// What one call does, for a rate and a share of the limit.
  struct Work {
    std::optional<double> bytes = {}, ops = {}, items = {};
  };

  std::string name = "call";
  std::vector<BenchArray> arrays = {};
  Call call = {};
  /// Writes the right outputs on the host. There each floating-point array is one of `double`.
  std::function<void(const BenchArguments& arguments)> exact = {};
  /// Other code that does the same as `call`, on the same device. It is timed for the speed-up.
  Call reference = {};

  std::optional<Tolerance> tolerance = {};  ///< Without one, the rule "auto" judges.
  Work work = {};
  std::vector<std::pair<std::string, std::variant<std::uint64_t, std::string>>> params = {};
  bool energy = false;
  bool hot_cache = false;
  std::chrono::duration<double> min_time{0.05};
  std::uint64_t seed = 1;
  bool unchecked = false;  ///< Measure even what nothing checks, or what a check could not fail.
};

struct BenchResult {
  bool ok = false;
  /// These are empty for a wrong call.
  std::optional<std::chrono::duration<double>> time;
  std::optional<double> speedup;
  std::optional<double> bits;  ///< The correct bits of the worst floating-point output.
  std::string text;            ///< A few lines for people.
  std::string json;            ///< A document of results, with the one row.
};

/// The device must be a CUDA device or `cpu`. A wrong call is a result and no exception. Throws
/// what the functions throw, and InvalidArgument for a case that cannot be judged.
BenchResult bench(const Device& device, const BenchCase& what);

/// Writes the results as one file, for `kerngauge report` and `kerngauge compare`.
void save(std::span<const BenchResult> results, const std::filesystem::path& file);

}  // namespace kerngauge
