// The files that --json, --csv and --md name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "results/results.hpp"

namespace kerngauge::cli {

class Outputs {
 public:
  /// Sparing ones take a twentieth of the time at most, and none comes before the first row.
  enum class Checkpoints : std::uint8_t { every_row, sparing };

  /// Throws InvalidArgument if one cannot be written, or two are the same. Changes no file.
  explicit Outputs(const Arguments& arguments, Checkpoints checkpoints = Checkpoints::every_row);

  [[nodiscard]] bool takes_standard_output() const;

  void begin(const results::Document& document);
  /// Brings the files up to date, so that a crash loses no row.
  void checkpoint(const results::Document& document);
  /// Writes everything, pipes and standard output too. False if something could not be written.
  [[nodiscard]] bool finish(const results::Document& document) const;

 private:
  struct Output {
    std::string name;
    std::filesystem::path path;
    std::string (*render)(const results::Document&);
    bool is_file;  ///< A pipe or a device cannot be replaced, so it is written once.
  };

  void add(const std::optional<std::string>& name, std::string (*render)(const results::Document&));
  static void write(const Output& output, const results::Document& document);

  std::vector<Output> outputs_;
  bool sparing_;
  Stopwatch since_checkpoint_;
  Seconds checkpoint_cost_{0};
};

}  // namespace kerngauge::cli
