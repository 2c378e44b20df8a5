#include "cli/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <kerngauge/error.hpp>

#include "report/csv.hpp"
#include "report/gbench.hpp"
#include "report/markdown.hpp"
#include "report/page/html.hpp"
#include "results/json.hpp"
#include "system/atomic_file.hpp"

namespace kerngauge::cli {
namespace fs = std::filesystem;
namespace {

bool is_standard_output(const std::string& name) {
  return name == "-" || name == "/dev/stdout" || name == "/dev/fd/1";
}

/// Even where a descriptor leads to a file, that file is someone's log and not ours to replace.
bool is_stream(const std::string& name) {
  return fs::is_other(name) || name == "/dev/stderr" || name.starts_with("/dev/fd/") ||
         name.starts_with("/proc/self/fd/");
}

/// The file that a name leads to, whether or not it exists yet. A link stays a link.
fs::path target_of(const std::string& name) {
  fs::path path = fs::absolute(name);
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return fs::weakly_canonical(path);
}

std::string failure(const std::string& name, const std::system_error& error) {
  return fmt::format("cannot write '{}': {}", name, error.code().message());
}

std::string rendered(const results::Document& document, Format format) {
  if (format == Format::json) return to_json(document);
  if (format == Format::csv) return report::to_csv(document);
  if (format == Format::markdown) return report::to_markdown(document);
  return format == Format::html ? report::to_html(document) : report::to_gbench(document);
}

}  // namespace

Outputs::Outputs(const Arguments& arguments, Checkpoints checkpoints)
    : sparing_(checkpoints == Checkpoints::sparing) {
  add(arguments.json, Format::json);
  add(arguments.csv, Format::csv);
  add(arguments.markdown, Format::markdown);
  add(arguments.html, Format::html);
  add(arguments.gbench, Format::gbench);
  for (const Output& output : outputs_) {
    for (const std::string& input : arguments.inputs) {
      if (std::error_code error; output.is_file && fs::equivalent(input, output.path, error))
        throw InvalidArgument(
            fmt::format("'{}' is an input, and would be lost; write to another file", output.name));
    }
  }
}

void Outputs::add(const std::optional<std::string>& name, Format format) {
  if (!name) return;
  if (name->empty() || (name->starts_with('-') && *name != "-")) {
    throw InvalidArgument(fmt::format("an output needs the name of a file, not '{}'", *name));
  }
  Output output{*name, "-", format, false};
  try {
    if (is_standard_output(*name)) {
      // It is open already.
    } else if (is_stream(*name)) {
      output.path = *name;
      if (access(name->c_str(), W_OK) != 0) throw std::system_error(errno, std::generic_category());
    } else {
      output.path = target_of(*name);
      output.is_file = true;
      system::check_replaceable(output.path);
    }
  } catch (const std::system_error& error) {
    throw InvalidArgument(failure(*name, error));
  }
  if (std::ranges::count(outputs_, output.path, &Output::path) != 0) {
    throw InvalidArgument(fmt::format("two outputs go to '{}'; give each its own", *name));
  }
  outputs_.push_back(output);
}

std::FILE* Outputs::screen() const {
  return std::ranges::any_of(outputs_, is_standard_output, &Output::name) ? stderr : stdout;
}

void Outputs::write(const Output& output, const std::string& text) {
  if (output.is_file) {
    system::replace_file(output.path, text);
    return;
  }
  std::ofstream pipe;
  if (!is_standard_output(output.name)) pipe.open(output.path, std::ios::app);
  std::ostream& to = is_standard_output(output.name) ? std::cout : pipe;
  if (!(to << text << std::flush)) throw std::system_error(errno, std::generic_category());
}

void Outputs::begin(const results::Document& document) {
  if (!sparing_) checkpoint(document);
}

void Outputs::checkpoint(const results::Document& document) {
  // This keeps the writing of a huge sweep from outgrowing its measuring.
  if (checkpoint_cost_ > Seconds(0.5) && since_checkpoint_.elapsed() < checkpoint_cost_) return;
  if (sparing_ && since_checkpoint_.elapsed() < 20 * checkpoint_cost_) return;
  const Stopwatch writing;
  for (const Output& output : outputs_) {
    try {
      if (output.is_file) write(output, rendered(document, output.format));
    } catch (const std::system_error&) {
      continue;  // The disk may have room again by `finish`, which reports it if not.
    }
  }
  checkpoint_cost_ = writing.elapsed();
  since_checkpoint_ = {};
}

bool Outputs::finish(const results::Document& document) const {
  return finish([&](Format format) { return rendered(document, format); });
}

bool Outputs::finish(const Render& render) const {
  bool all_written = true;
  for (const Output& output : outputs_) {
    try {
      write(output, render(output.format));
    } catch (const std::system_error& error) {
      fmt::print(stderr, "kerngauge: {}\n", failure(output.name, error));
      all_written = false;
    }
  }
  return all_written;
}

}  // namespace kerngauge::cli
