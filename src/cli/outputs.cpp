#include "cli/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <kerngauge/error.hpp>

#include "report/csv.hpp"
#include "report/markdown.hpp"
#include "results/json.hpp"
#include "system/atomic_file.hpp"

namespace kerngauge::cli {
namespace fs = std::filesystem;
namespace {

bool is_standard_output(const std::string& name) { return name == "-" || name == "/dev/stdout"; }

std::string failure(const std::string& name, const std::system_error& error) {
  return fmt::format("cannot write '{}': {}", name, error.code().message());
}

}  // namespace

Outputs::Outputs(const Arguments& arguments) {
  add(arguments.json, results::to_json);
  add(arguments.csv, report::to_csv);
  add(arguments.markdown, report::to_markdown);
}

void Outputs::add(const std::optional<std::string>& name,
                  std::string (*render)(const results::Document&)) {
  if (!name) return;
  if (name->empty() || name->starts_with("--")) {
    throw InvalidArgument(fmt::format("an output needs the name of a file, not '{}'", *name));
  }
  Output output{*name, "-", render, false};
  try {
    if (is_standard_output(*name)) {
      // It is open already.
    } else if (fs::is_other(*name)) {
      output.path = *name;
      if (access(name->c_str(), W_OK) != 0) throw std::system_error(errno, std::generic_category());
    } else {
      output.path = fs::weakly_canonical(fs::absolute(*name));  // A link stays a link.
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

bool Outputs::takes_standard_output() const {
  return std::ranges::any_of(outputs_, is_standard_output, &Output::name);
}

void Outputs::write(const Output& output, const results::Document& document) {
  const std::string text = output.render(document);
  if (output.is_file) {
    system::replace_file(output.path, text);
    return;
  }
  std::ofstream pipe;
  if (!is_standard_output(output.name)) pipe.open(output.path);
  std::ostream& to = is_standard_output(output.name) ? std::cout : pipe;
  if (!(to << text << std::flush)) throw std::system_error(errno, std::generic_category());
}

void Outputs::checkpoint(const results::Document& document) {
  // Only in a sweep so long that writing it takes longer than a row does.
  if (since_checkpoint_.elapsed() < checkpoint_cost_) return;
  const Stopwatch writing;
  for (const Output& output : outputs_) {
    try {
      if (output.is_file) write(output, document);
    } catch (const std::system_error&) {
      continue;  // The disk may have room again by `finish`, which reports it if not.
    }
  }
  checkpoint_cost_ = writing.elapsed();
  since_checkpoint_ = {};
}

bool Outputs::finish(const results::Document& document) const {
  bool all_written = true;
  for (const Output& output : outputs_) {
    try {
      write(output, document);
    } catch (const std::system_error& error) {
      fmt::print(stderr, "kerngauge: {}\n", failure(output.name, error));
      all_written = false;
    }
  }
  return all_written;
}

}  // namespace kerngauge::cli
