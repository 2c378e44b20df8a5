// Where one output goes. That is decided by what the file is, and not by how its name is spelt.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kerngauge::cli {

/// Call it first of all. A closed standard stream would otherwise lend its number to the next file
/// that is opened, and a limit on the size of files would kill the program without a word.
void let_failed_writes_show();

class Destination {
 public:
  /// "-" is standard output. Throws std::system_error if it cannot be written, and changes nothing.
  explicit Destination(const std::string& name);

  [[nodiscard]] bool is_standard_output() const { return descriptor_ == 1; }
  /// Whether it is a file of ours to replace, again and again. Anything else is written once.
  [[nodiscard]] bool is_replaced() const { return is_replaced_; }
  /// Whether writing it would change the regular file that `input` names.
  [[nodiscard]] bool would_change(const std::filesystem::path& input) const;
  [[nodiscard]] bool is_same_as(const Destination& other) const;

  /// Throws std::system_error. After a stop signal, it gives up on a pipe that nobody reads.
  void write(std::string_view text) const;

 private:
  using Identity = std::pair<std::uint64_t, std::uint64_t>;

  std::filesystem::path path_;
  std::optional<Identity> identity_;  ///< Its device and inode, if it exists.
  std::optional<int> descriptor_;     ///< Set if it is standard output or standard error.
  bool is_replaced_ = false;
};

}  // namespace kerngauge::cli
