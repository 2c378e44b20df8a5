#include "cli/screen.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include "report/terminal.hpp"
#include "system/text.hpp"

namespace kerngauge::cli {
namespace {

bool is_terminal(std::FILE* file) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(file)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void show_as_last_line(const std::string& text) {
  if (is_terminal(stderr)) put(stderr, "\r\x1b[K" + text);
}

}  // namespace

bool wants_colour(std::FILE* file) {
  const char* refusal = std::getenv("NO_COLOR");
  return is_terminal(file) && (refusal == nullptr || *refusal == '\0');
}

void put(std::FILE* file, const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), file);
  std::fflush(file);
}

void complain(std::string_view message) {
  put(stderr, fmt::format("kerngauge: {}\n", system::printable(message)));
}

void ProgressLine::begin(std::string_view row) {
  row_ = report::as_one_line(row);
  since_logged_ = {};
  show_as_last_line(row_);
}

void ProgressLine::advance(double share) {
  const std::string text = fmt::format("{} {:.0f}%", row_, 100 * share);
  show_as_last_line(text);
  if (is_terminal(stderr) || since_logged_.elapsed() < Seconds(10)) return;
  put(stderr, text + "\n");
  since_logged_ = {};
}

void ProgressLine::clear() { show_as_last_line(""); }

}  // namespace kerngauge::cli
