// A user's spec or Python file, as far as `kerngauge kernel` need not tell the two apart.
#pragma once

#include "run/space.hpp"
#include "run/worker_process.hpp"

namespace kerngauge::run {

/// What the user has asked of the file.
struct OwnRequest {
  std::string file;
  std::optional<std::string> reference;  ///< A problem's file, in KernelBench's form.
  std::vector<std::string> settings, devices;
  measure::Options options;
};

struct OwnFile {
  Space space;
  suites::kernel::Place place;  ///< For a message on the sweep as a whole.
  std::vector<DeviceInfo> devices;
  std::vector<std::filesystem::path> files;  ///< All that it reads, itself included.
  std::string fingerprint;
  std::vector<std::string> problem_axes;
  WorkerCommand worker;
  bool is_traced = true;  ///< The fingerprint covers every file that it leads to.
};

/// These throw InvalidArgument for a fault in the file or the request.
OwnFile own_spec(const OwnRequest& request);
/// A worker loads the file. docs/bench.md has its form.
OwnFile own_python(const OwnRequest& request);

}  // namespace kerngauge::run
