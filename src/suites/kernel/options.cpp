#include "suites/kernel/options.hpp"

#include <array>
#include <optional>

#include "system/text.hpp"

namespace kerngauge::suites::kernel {
namespace {

constexpr std::array folder_flags{"-I",       "--include-path", "--include-directory",
                                  "-isystem", "-iquote",        "-idirafter"};
constexpr std::array file_flags{"--pre-include", "--include", "-include", "-imacros"};

bool is_folder(const std::filesystem::path& path) {
  std::error_code unreadable;
  return is_directory(path, unreadable);
}

/// What follows the first of the flags that the option begins with, less any = or quotes.
std::optional<std::string> value_after(const auto& flags, const std::string& option) {
  for (const std::string_view flag : flags) {
    if (option.starts_with(flag))
      return boost::trim_copy_if(option.substr(flag.size()), [](char c) {
        return std::string_view("= \t\"'").find(c) != std::string_view::npos;
      });
  }
  return std::nullopt;
}

/// An OpenCL driver parts its options at spaces. A dash after one begins another option, unless it
/// is part of a folder's name, or of a macro for NVRTC.
std::vector<std::string> parted(const std::string& text, const std::filesystem::path& spec_folder,
                                bool is_cuda) {
  const auto folder = value_after(folder_flags, text);
  if ((folder && is_folder(path_in(*folder, spec_folder))) || (is_cuda && text.starts_with("-D")))
    return {text};
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    is_quoted ^= text[i] == '"';
    if (!is_quoted && text[i] == '-' && i > 0 &&
        std::isspace(static_cast<unsigned char>(text[i - 1])) != 0)
      parts.emplace_back();
    parts.back() += text[i];
  }
  for (std::string& part : parts) part = system::trimmed(part);
  return parts;
}

/// A flag and the value that follows it become one option.
void append(std::string option, bool is_cuda, std::vector<std::string>& options) {
  const bool is_value =
      !options.empty() && (std::ranges::count(folder_flags, options.back()) != 0 ||
                           std::ranges::count(file_flags, options.back()) != 0);
  if (is_value) {
    options.back() += (is_cuda && options.back() != "-I" ? "=" : " ") + option;
  } else {
    options.push_back(std::move(option));
  }
}

}  // namespace

std::filesystem::path path_in(std::string text, const std::filesystem::path& folder) {
  std::ranges::replace(text, '\\', '/');
  return folder / text;
}

CompilerOptions::CompilerOptions(const std::vector<std::string>& typed,
                                 const std::filesystem::path& spec_folder, bool is_cuda) {
  for (const std::string& text : typed) {
    for (std::string& option : parted(system::trimmed(text), spec_folder, is_cuda))
      append(std::move(option), is_cuda, options);
  }
  for (std::string& option : options) {
    if (const auto name = value_after(folder_flags, option)) {
      // The compiler would start at the current folder, and that serves where the spec's has none.
      const std::filesystem::path beside = path_in(*name, spec_folder);
      const bool is_ours = option.starts_with("-I") && !name->empty();
      folders.push_back(is_ours && (is_folder(beside) || !is_folder(*name))
                            ? beside
                            : std::filesystem::path(*name));
      if (is_ours) option = "-I" + folders.back().string();
    } else if (const auto file = value_after(file_flags, option)) {
      includes.push_back(*file);
    }
  }
}

}  // namespace kerngauge::suites::kernel
