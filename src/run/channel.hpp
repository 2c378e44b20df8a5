// Lines of text between the program and a worker, over one end of a socket pair.
#pragma once

#include <optional>
#include <string>

#include "system/stopwatch.hpp"

namespace kerngauge::run {

/// Begins a line with a list of rows whose kernels are wanted soon. The answer is a row's status.
inline constexpr std::string_view compile_request = "compile ";

/// Begins a line with the next row's least time, the time at which to give up or 0, and 1 if the
/// host's clock is to be used or 0. It has no answer.
inline constexpr std::string_view pace_request = "pace ";

/// Only a Python file's worker takes these two. The first asks for the file's axes. The second
/// begins a line with a row, and asks on which device its inputs lie.
inline constexpr std::string_view describe_request = "describe";
inline constexpr std::string_view locate_request = "locate ";

class Channel {
 public:
  /// Takes the descriptor over.
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Whether the other end has gone.
  [[nodiscard]] bool closed() const { return closed_; }

  void send(const std::string& line);
  /// A line, if one is whole after one wait. A signal ends the wait early.
  std::optional<std::string> receive(Seconds patience);

 private:
  void read_some(Seconds patience);

  int descriptor_;
  bool closed_ = false;
  std::string received_;
};

}  // namespace kerngauge::run
