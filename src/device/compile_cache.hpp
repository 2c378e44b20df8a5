// Compiled kernels on disk. An entry is named by a hash of all that shaped it, begins with a hash
// of its name and contents, and appears by a rename. So runs may share the folder, and an entry
// that is damaged is only a miss.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace kerngauge::device {

/// Their SHA-256, in hex.
std::string fingerprint(std::initializer_list<std::string_view> parts);

/// KERNGAUGE_CACHE, else kerngauge/ in the user's cache folder; empty if the user has none.
std::filesystem::path cache_folder();

class CacheEntry {
 public:
  /// `identity` is everything that decides the binary: source, options, compiler and device.
  CacheEntry(const std::filesystem::path& folder, std::initializer_list<std::string_view> identity);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::optional<std::string> load() const;
  /// False if the folder cannot be written, which costs a run only time.
  bool store(std::string_view binary) const;

 private:
  std::filesystem::path folder_;
  std::string name_;
};

}  // namespace kerngauge::device
