// What the program shows while it works.
#pragma once

#include <cstdio>
#include <string>

#include "system/stopwatch.hpp"

namespace kerngauge::cli {

bool wants_colour(std::FILE* file);

/// At once, and not when the buffer is full.
void put(std::FILE* file, const std::string& text);
/// Tells of a failure, on standard error.
void complain(std::string_view message);

/// Which row is running. A terminal has it as its last line; a log hears only of long steps.
class ProgressLine {
 public:
  ~ProgressLine() { clear(); }

  void begin(std::string_view row);
  void advance(double share);
  static void clear();

 private:
  std::string row_;
  Stopwatch since_logged_;
};

}  // namespace kerngauge::cli
