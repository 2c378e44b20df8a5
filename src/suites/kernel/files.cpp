#include "suites/kernel/files.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "device/compile_cache.hpp"
#include "system/sizes.hpp"
#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_source_bytes = 16 * MiB;
constexpr std::uint64_t most_compiled_bytes = 256 * MiB;
constexpr std::size_t longest_directive = 1000;
constexpr std::size_t most_includes = 10'000;

std::ifstream opened(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error))
    throw InvalidArgument(error ? error.message() : "it is not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InvalidArgument(std::generic_category().message(errno));
  return file;
}

/// As the preprocessor reads it: with no spaces, and no comments.
std::string as_directive(std::string text) {
  if (const std::size_t end = text.find("*/"); end < text.find("/*")) text.erase(0, end + 2);
  for (std::size_t begin = text.find("/*"), end = 0;
       (end = text.find("*/", begin)) != std::string::npos; begin = text.find("/*", begin))
    text.erase(begin, end + 2 - begin);
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

/// Follows includes, whatever #if they stand under. Neither NVRTC nor an OpenCL driver tells which
/// files it read, so the source's own includes are replaced by the whole paths that were found
/// here.
class Tracer {
 public:
  Tracer(device::Source& source, const CompilerOptions& options)
      : source_(source), folders_{source.path.parent_path()}, seen_{fs::canonical(source.path)} {
    folders_.insert(folders_.end(), options.folders.begin(), options.folders.end());
    source.is_traced = options.includes.empty();
    for (const std::string& name : options.includes) suspect(name);
    for (const std::string& option : options.options) suspect_names_in(option);
  }

  /// Gives the text of all the files.
  std::string trace() {
    std::string all = source_.text;
    source_.text = with_whole_paths(source_.text, source_.path);
    while (!pending_.empty()) {
      if (seen_.size() > 1 + most_includes)
        throw InvalidArgument(fmt::format("it includes over {} files", most_includes));
      const fs::path file = pending_.back();
      pending_.pop_back();
      const std::string text = read_text(file, most_source_bytes);
      with_whole_paths(text, file);
      all += '\0' + text;
    }
    if (!source_.is_traced) suspect_names_in(all);
    source_.fingerprint = device::fingerprint({all});
    return all;
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> all(seen_.begin(), seen_.end());
    all.insert(all.end(), suspects_.begin(), suspects_.end());
    return all;
  }

 private:
  /// Compilers take the source as text, and would look in the current folder first.
  std::string with_whole_paths(const std::string& text, const fs::path& file) {
    std::string changed;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line); changed += line + '\n') {
      const std::size_t open = line.find_first_of("\"<");
      const std::string directive = as_directive(line.substr(0, std::min(open, longest_directive)));
      if (!directive.starts_with("#include") && !directive.starts_with("#import")) continue;
      const std::size_t close = directive == "#include" && open != std::string::npos
                                    ? line.find_first_of("\">", open + 1)
                                    : std::string::npos;
      if (close == std::string::npos) {
        source_.is_traced = false;
      } else if (const auto found = find(line.substr(open + 1, close - open - 1), file)) {
        if (seen_.insert(fs::canonical(*found)).second) pending_.push_back(*found);
        line.replace(open, close + 1 - open, fmt::format("\"{}\"", fs::absolute(*found).string()));
      }
    }
    return changed;
  }

  [[nodiscard]] std::optional<fs::path> find(const std::string& name,
                                             const fs::path& includer) const {
    const auto is_file = [](const fs::path& path) {
      std::error_code unreadable;
      return fs::is_regular_file(path, unreadable);
    };
    if (fs::path beside = includer.parent_path() / name; is_file(beside)) return beside;
    for (const fs::path& folder : folders_) {
      if (is_file(folder / name)) return folder / name;
    }
    return is_file(name) ? std::optional<fs::path>(name) : std::nullopt;
  }

  /// A file that a macro or an option may include. It is only kept from being overwritten.
  void suspect(const std::string& name) {
    if (const auto found = find(name, source_.path)) suspects_.insert(*found);
  }

  void suspect_names_in(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("\"<>=\\").find(c) != std::string_view::npos; },
        ' ');
    std::istringstream words(text);
    for (const std::string& word : std::set(std::istream_iterator<std::string>(words), {})) {
      if (word.find('.') != std::string::npos) suspect(word);
    }
  }

  device::Source& source_;
  std::vector<fs::path> folders_;
  std::set<fs::path> seen_, suspects_;
  std::vector<fs::path> pending_;
};

/// The driver takes a cubin without its size, and would read past the end of one that was cut off.
bool is_whole_elf(const std::string& bytes) {
  Elf64_Ehdr header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  const auto is_within = [&](Whole start, Whole count, Whole each) {
    return start + count * each <= bytes.size();
  };
  return bytes.starts_with(ELFMAG) && header.e_machine == EM_CUDA &&
         is_within(header.e_shoff, header.e_shnum, header.e_shentsize) &&
         is_within(header.e_phoff, header.e_phnum, header.e_phentsize);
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

std::string read_bytes(const fs::path& path, std::uint64_t most_bytes) {
  try {
    std::ifstream file = opened(path);
    if (fs::file_size(path) > most_bytes)
      throw InvalidArgument(fmt::format("it is over {} bytes", most_bytes));
    return {std::istreambuf_iterator<char>(file), {}};
  } catch (const InvalidArgument& cause) {
    throw InvalidArgument(fmt::format("cannot read '{}': {}", path.string(), cause.what()));
  }
}

std::string read_text(const fs::path& path, std::uint64_t most_bytes) {
  std::string text = read_bytes(path, most_bytes);
  // NVRTC counts a null at the end of its PTX, and programs that save the text keep that.
  if (language_by_suffix(path) == device::Language::ptx && text.ends_with('\0')) text.pop_back();
  if (text.find('\0') != std::string::npos)
    throw InvalidArgument(
        fmt::format("cannot read '{}': it is not UTF-8 text; save it as that", path.string()));
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  // A line may end in a carriage return alone.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

std::optional<device::Language> language_by_suffix(const fs::path& path) {
  using enum device::Language;
  static const std::map<std::string, device::Language> languages{
      {".cl", opencl}, {".opencl", opencl}, {".cu", cuda},
      {".cuh", cuda},  {".ptx", ptx},       {".cubin", cubin}};
  const auto found = languages.find(system::lower_case(path.extension().string()));
  return found == languages.end() ? std::nullopt : std::optional(found->second);
}

TracedSource read_source(const fs::path& path, device::Language language,
                         const CompilerOptions& options) {
  using enum device::Language;
  if (is_compiled(language)) {
    std::string code = language == ptx ? read_text(path, most_compiled_bytes)
                                       : read_bytes(path, most_compiled_bytes);
    if (language == cubin && !is_whole_elf(code))
      throw InvalidArgument(
          fmt::format("'{}' is not a whole cubin; nvcc -cubin writes one", path.string()));
    return {{path, code, language, device::fingerprint({code})}, code, {path}};
  }
  device::Source source{path, read_text(path, most_source_bytes), language};
  if (language == opencl && source.text.find("KG_KERNEL") != std::string::npos)
    source.language = shared_dialect;
  Tracer tracer(source, options);
  std::string all = tracer.trace();
  return {std::move(source), std::move(all), tracer.files()};
}

NpyHeader header_of(const DataFile& file) { return reading(file, read_npy_header); }
Values values_of(const DataFile& file) { return reading(file, read_npy); }

}  // namespace kerngauge::suites::kernel
