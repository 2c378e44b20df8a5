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

/// Whatever #if they stand under.
std::vector<std::string> includes_in(const std::string& text) {
  std::vector<std::string> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t open = line.find_first_of("\"<");
    if (open == std::string::npos) continue;
    std::string directive = line.substr(0, open);
    std::erase_if(directive, [](char c) { return c == ' ' || c == '\t'; });
    if (directive == "#include")
      names.push_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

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

device::Source read_source(const fs::path& path, const std::vector<std::string>& options) {
  const std::string suffix = system::lower_case(path.extension().string());
  if (suffix != ".cl" && suffix != ".cu")
    throw InvalidArgument("the source must be a .cl or a .cu file");
  device::Source source{path, read_text(path, most_source_bytes)};
  using enum device::Language;
  source.language = suffix == ".cu"                                      ? cuda
                    : source.text.find("KG_KERNEL") != std::string::npos ? shared_dialect
                                                                         : opencl;

  std::vector<fs::path> folders{{}, path.parent_path()};
  for (const std::string& option : options) {
    if (option.starts_with("-I")) folders.emplace_back(option.substr(2));
  }
  std::set<fs::path> seen{fs::canonical(path)};
  for (std::vector pending{path}; !pending.empty();) {
    const fs::path file = pending.back();
    pending.pop_back();
    const std::string text = read_text(file, most_source_bytes);
    source.fingerprint = device::fingerprint({source.fingerprint, text});
    folders[0] = file.parent_path();
    for (const std::string& name : includes_in(text)) {
      for (const fs::path& folder : folders) {
        std::error_code unreadable;
        if (fs::is_regular_file(folder / name, unreadable) &&
            seen.insert(fs::canonical(folder / name)).second)
          pending.push_back(folder / name);
      }
    }
    if (seen.size() > most_includes)
      throw InvalidArgument(fmt::format("it includes over {} files", most_includes));
  }
  return source;
}

NpyHeader header_of(const DataFile& file) { return reading(file, read_npy_header); }
Values values_of(const DataFile& file) { return reading(file, read_npy); }

}  // namespace kerngauge::suites::kernel
