// The configurations of a user's kernel that may be tried.
#pragma once

#include <set>

#include "run/plan.hpp"
#include "suites/kernel/spec.hpp"

namespace kerngauge::run {

/// What a sweep needs to know of a spec or a Python file.
struct Outline {
  std::string benchmark;
  std::vector<suites::kernel::Axis> axes;
  std::set<std::string> data_axes;  ///< Those that change the arrays.
  bool takes_words = false;         ///< Otherwise only an axis that is a macro or text does.
  suites::kernel::Place place;
};

/// Each is a number, whose digits are the places of its values on the axes.
class Space {
 public:
  using Point = std::uint32_t;
  static constexpr std::uint64_t most_points = 1'000'000;

  /// A setting is the text of a --set. Throws InvalidArgument for a wrong one, and for too many
  /// configurations.
  Space(const Outline& outline, const std::vector<std::string>& settings);
  /// Also throws if no configuration passes `where`, or a formula fails on one of the first
  /// `most_rows`.
  Space(const suites::kernel::Spec& spec, const std::vector<std::string>& settings);

  /// Those that pass `where`, rising. Neighbours then share their arrays as far as they can.
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  /// All the files that a spec leads to under these points.
  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }
  [[nodiscard]] results::Row row_at(Point point, const DeviceInfo& device) const;
  [[nodiscard]] std::optional<Point> point_of(const results::Params& params) const;
  /// Those that differ on one axis, nearest first.
  [[nodiscard]] std::vector<Point> neighbours(Point point) const;

 private:
  struct Digit {
    suites::kernel::Axis axis;
    std::uint64_t weight = 1;

    [[nodiscard]] std::uint64_t of(Point point) const {
      return point / weight % axis.values.size();
    }
  };

  /// Gives the number of all points. The axes that change the arrays are the slowest.
  std::uint64_t weigh(const Outline& outline);
  void fill_params(Point point, results::Params& params) const;

  std::string benchmark_;
  std::vector<Digit> digits_;  ///< The spec's axes, and then `cache`.
  bool cache_is_set_ = false;
  std::vector<Point> points_;
  std::set<std::filesystem::path> files_;
};

}  // namespace kerngauge::run
