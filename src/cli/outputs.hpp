// The files that --json, --csv and their like name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "results/results.hpp"

namespace kerngauge::cli {

enum class Format : std::uint8_t { json, csv, markdown, html, gbench };

class Outputs {
 public:
  /// Sparing ones take a twentieth of the time at most, and none comes before the first row.
  enum class Checkpoints : std::uint8_t { every_row, sparing };

  /// Throws InvalidArgument if one cannot be written, is an input, or two are the same. Changes no
  /// file.
  explicit Outputs(const Arguments& arguments, Checkpoints checkpoints = Checkpoints::every_row);

  using Render = std::function<std::string(Format)>;

  [[nodiscard]] bool empty() const { return outputs_.empty(); }
  /// Where the table goes: standard output, unless an output has that.
  [[nodiscard]] std::FILE* screen() const;

  void begin(const results::Document& document);
  /// Brings the files up to date, so that a crash loses no row.
  void checkpoint(const results::Document& document);
  /// Writes everything, pipes and standard output too. False if something could not be written.
  [[nodiscard]] bool finish(const results::Document& document) const;
  [[nodiscard]] bool finish(const Render& render) const;

 private:
  struct Output {
    std::string name;
    std::filesystem::path path;
    Format format;
    bool is_file;  ///< A pipe or a device cannot be replaced, so it is written once.
  };

  void add(const std::optional<std::string>& name, Format format);
  static void write(const Output& output, const std::string& text);

  std::vector<Output> outputs_;
  bool sparing_;
  Stopwatch since_checkpoint_;
  Seconds checkpoint_cost_{0};
};

}  // namespace kerngauge::cli
