#include "system/cgroup.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kerngauge::system {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<unsigned>::max();

/// Version 2 says "max" for no quota, and version 1 says -1.
double quota_in(const fs::path& group) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    time = first_in(group / "cpu.cfs_quota_us").value_or(0);
    period = first_in(group / "cpu.cfs_period_us").value_or(0);
  }
  return time > 0 && period > 0 ? time / period : unlimited;
}

/// A container may see its own group as the root, and the folders under it then do not exist.
double quota_along(fs::path group, const fs::path& path) {
  double least = quota_in(group);
  for (const fs::path& step : path.relative_path())
    least = std::min(least, quota_in(group /= step));
  return least;
}

}  // namespace

unsigned cgroup_processors(const fs::path& root, const fs::path& membership) {
  double least = quota_in(root);
  // Each line is "number:controllers:path". Version 2 lists no controllers.
  std::ifstream groups(membership);
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (controllers.empty()) least = std::min(least, quota_along(root, path));
    if ((',' + controllers + ',').find(",cpu,") != std::string::npos)
      least = std::min(least, quota_along(root / "cpu", path));
  }
  return static_cast<unsigned>(std::ceil(least));
}

}  // namespace kerngauge::system
