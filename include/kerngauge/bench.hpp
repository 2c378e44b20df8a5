// Checks and times your own code, and measures its error and energy. docs/bench.md is the guide.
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

/// An array that kerngauge allocates and passes to each call.
struct BenchArray {
  enum class Role : std::uint8_t {
    input,    ///< Filled before a call. The call must not change it.
    output,   ///< Holds junk before a call, and is checked after the call.
    updated,  ///< Filled before a call, and checked after the call.
    scratch,  ///< Holds junk before a call, and is never checked.
  };

  std::string name;
  std::string type;  ///< The element type, as in a spec: "f32", "bf16", "u8" and so on.
  std::size_t count = 0;
  Role role = Role::input;
  /// Writes the values of an `input` or `updated` array for the given seed. By default, floats are
  /// uniform from -1 to 1, and integers are uniform over their type.
  std::function<void(std::uint64_t seed, ByteSpan bytes)> fill = {};
};

/// The arrays of one call.
class BenchArguments {
 public:
  /// The array with this name. Throws InvalidArgument if there is none, or if the size of its
  /// elements is not sizeof(T).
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

/// What to measure. Set `call`, and at least one of `exact`, `reference` and `unchecked`.
struct BenchCase {
  /// A function to time. Its arrays are in the device's memory. It may queue its work on `stream`
  /// and return before that work is done.
  using Call = std::function<void(const BenchArguments& arguments, CudaStream stream)>;

  /// An output element passes if its error is within at least one of these bounds.
  struct Tolerance {
    double ulp = 0, abs = 0, rel = 0;
  };
  /// The amount of work in one call, from which the rate is computed. `bytes` also gives the share
  /// of the memory's limit.
  struct Work {
    std::optional<double> bytes = {}, ops = {}, items = {};
  };

  std::string name = "call";
  std::vector<BenchArray> arrays = {};
  Call call = {};
  /// Computes the right outputs on the host. Every floating-point array that it gets holds
  /// `double`, whatever the declared type.
  std::function<void(const BenchArguments& arguments)> exact = {};
  /// Other code that computes the same outputs as `call` on the same device. It is timed to give
  /// the speed-up, and without `exact` its outputs count as the right ones.
  Call reference = {};

  std::optional<Tolerance> tolerance = {};  ///< The default is the rule "auto" of docs/judge.md.
  Work work = {};
  std::vector<std::pair<std::string, std::variant<std::uint64_t, std::string>>> params = {};
  bool energy = false;
  /// If true, the arrays are brought into L2 before each call. Otherwise L2 is flushed.
  bool hot_cache = false;
  std::chrono::duration<double> min_time{0.05};
  std::uint64_t seed = 1;
  /// Measure even with no `exact` or `reference`, or under a check that could not fail. Such a
  /// result is never `ok`.
  bool unchecked = false;
};

struct BenchResult {
  /// Whether every call was right, by a check that could have failed.
  bool ok = false;
  /// The median time of a call, and the reference's time divided by that. Both are empty if a call
  /// was wrong.
  std::optional<std::chrono::duration<double>> time;
  std::optional<double> speedup;
  std::optional<double> bits;  ///< The correct bits of the worst floating-point output.
  std::string text;            ///< A summary of a few lines, for people to read.
  std::string json;            ///< A results document that holds this one row.
};

/// Checks and times `what.call` on a CUDA device or on `cpu`. Wrong outputs give a result that is
/// not `ok`, and throw nothing. Throws InvalidArgument if the case cannot be judged. Exceptions
/// from your own functions reach the caller.
BenchResult bench(const Device& device, const BenchCase& what);

/// Writes the results as one file, for `kerngauge report` and `kerngauge compare`.
void save(std::span<const BenchResult> results, const std::filesystem::path& file);

}  // namespace kerngauge
