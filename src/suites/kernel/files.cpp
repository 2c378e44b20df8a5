#include "suites/kernel/files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "device/compile_cache.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_source_bytes = 16 * MiB;
constexpr std::size_t most_includes = 10'000;

std::ifstream opened(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error))
    throw InvalidArgument(error ? error.message() : "it is not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InvalidArgument(std::generic_category().message(errno));
  return file;
}

/// Follows includes, whatever #if they stand under.
class Tracer {
 public:
  Tracer(device::Source& source, const std::vector<std::string>& options)
      : source_(source), folders_{source.path.parent_path()} {
    for (const std::string& option : options) {
      if (option.starts_with("-I")) folders_.emplace_back(option.substr(2));
      if (option.starts_with("-include") || option.starts_with("--include") ||
          option.starts_with("--pre-include"))
        source.is_traced = false;
    }
  }

  /// Gives the text of all the files.
  std::string trace() {
    seen_ = {fs::canonical(source_.path)};
    std::string all = source_.text;
    source_.text = with_whole_paths(source_.text, source_.path);
    while (!pending_.empty()) {
      const fs::path file = pending_.back();
      pending_.pop_back();
      const std::string text = read_text(file, most_source_bytes);
      with_whole_paths(text, file);
      all += '\0' + text;
      if (seen_.size() > most_includes)
        throw InvalidArgument(fmt::format("it includes over {} files", most_includes));
    }
    source_.fingerprint = device::fingerprint({all});
    return all;
  }

 private:
  /// Compilers take the source as text, and would look in the current folder first.
  std::string with_whole_paths(const std::string& text, const fs::path& file) {
    std::string changed;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line); changed += line + '\n') {
      const std::size_t open = line.find_first_of("\"<");
      std::string directive = line.substr(0, open);
      std::erase_if(directive, [](char c) { return c == ' ' || c == '\t'; });
      if (!directive.starts_with("#include")) continue;
      const std::size_t close = directive == "#include" && open != std::string::npos
                                    ? line.find_first_of("\">", open + 1)
                                    : std::string::npos;
      if (close == std::string::npos) {
        source_.is_traced = false;
      } else if (const auto found = find(line.substr(open + 1, close - open - 1), file)) {
        line.replace(open, close + 1 - open, fmt::format("\"{}\"", fs::absolute(*found).string()));
      }
    }
    return changed;
  }

  std::optional<fs::path> find(const std::string& name, const fs::path& includer) {
    for (std::size_t i = 0; i <= folders_.size(); ++i) {
      fs::path path = (i == 0 ? includer.parent_path() : folders_[i - 1]) / name;
      if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) continue;
      if (seen_.insert(fs::canonical(path)).second) pending_.push_back(path);
      return path;
    }
    return std::nullopt;
  }

  device::Source& source_;
  std::vector<fs::path> folders_;
  std::set<fs::path> seen_;
  std::vector<fs::path> pending_;
};

auto reading(const DataFile& file, auto read) {
  try {
    std::ifstream stream = opened(file.path);
    return read(stream);
  } catch (const InvalidArgument& cause) {
    file.place.refuse(fmt::format("cannot read '{}': {}", file.path.string(), cause.what()));
  }
}

}  // namespace

std::string read_text(const fs::path& path, std::uint64_t most_bytes) {
  try {
    std::ifstream file = opened(path);
    if (fs::file_size(path) > most_bytes)
      throw InvalidArgument(fmt::format("it is over {} bytes", most_bytes));
    std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.find('\0') != std::string::npos)
      throw InvalidArgument("it is not UTF-8 text; save it as that");
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    // A line may end in a carriage return alone.
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    return text;
  } catch (const InvalidArgument& cause) {
    throw InvalidArgument(fmt::format("cannot read '{}': {}", path.string(), cause.what()));
  }
}

std::pair<device::Source, std::string> read_source(const fs::path& path,
                                                   const std::vector<std::string>& options) {
  const std::string suffix = system::lower_case(path.extension().string());
  if (suffix != ".cl" && suffix != ".cu")
    throw InvalidArgument("the source must be a .cl or a .cu file");
  device::Source source{path, read_text(path, most_source_bytes)};
  using enum device::Language;
  source.language = suffix == ".cu"                                      ? cuda
                    : source.text.find("KG_KERNEL") != std::string::npos ? shared_dialect
                                                                         : opencl;
  std::string all = Tracer(source, options).trace();
  return {std::move(source), std::move(all)};
}

NpyHeader header_of(const DataFile& file) { return reading(file, read_npy_header); }
Values values_of(const DataFile& file) { return reading(file, read_npy); }

}  // namespace kerngauge::suites::kernel
