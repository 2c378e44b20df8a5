// What a compiler made of a user's CUDA source, and how that is kept in the cache.
#pragma once

#include <functional>

#include "device/compile_cache.hpp"
#include "device/program.hpp"

namespace kerngauge::device::cuda {

/// What ptxas reports of a kernel.
struct Usage {
  std::uint64_t registers = 0, stack_bytes = 0, spill_stores = 0, spill_loads = 0, shared_bytes = 0;
};

struct OwnCode {
  struct Entry {
    std::string symbol;
    std::string signature;  ///< As `describe_by_types` takes it.
  };

  std::string compiler;
  std::string image;  ///< A cubin, or PTX for the driver to compile.
  std::string ptx;
  std::string log;
  /// Each file that the compiler read, as `stamp_of` describes it. NVRTC does not tell them.
  std::vector<std::string> stamps;
  std::vector<Entry> entries;  ///< One for each of the program's siblings.
  bool cached = false;         ///< It came from the cache.

  /// The interface of the program's entry. The variables have no addresses yet.
  [[nodiscard]] Interface interface_of(const Program& program) const;
  /// Gives nothing if ptxas has not run, as for a GPU that is newer than the compiler.
  [[nodiscard]] std::optional<Usage> usage_of(const Program& program) const;
};

/// A file's size, the time of its last change, and its path.
std::string stamp_of(const std::filesystem::path& file);

/// Calls `compile` only if the cache lacks the code, or a file that went into it has changed.
/// Threads that want the same entry wait for one compilation, and a failed one is not repeated.
OwnCode through_cache(const CacheEntry& entry, const std::function<OwnCode()>& compile);

}  // namespace kerngauge::device::cuda
