#include "device/compile_cache.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "system/atomic_file.hpp"
#include "system/text.hpp"

namespace kerngauge::device {

std::string fingerprint(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const auto part : parts) joined += fmt::format("{}:{}", part.size(), part);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(joined.data()), joined.size(), digest.data());
  return system::hex(digest);
}

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"KERNGAUGE_CACHE", ""},
                                        {"XDG_CACHE_HOME", "kerngauge"},
                                        {"HOME", ".cache/kerngauge"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below;
  }
  return {};
}

CacheEntry::CacheEntry(const std::filesystem::path& folder,
                       std::initializer_list<std::string_view> identity)
    : folder_(folder), name_(fingerprint(identity)) {}

std::optional<std::string> CacheEntry::load() const {
  if (folder_.empty()) return std::nullopt;
  std::ifstream file(folder_ / name_, std::ios::binary);
  std::string seal;
  std::ostringstream binary;
  std::getline(file, seal);
  binary << file.rdbuf();
  if (seal != fingerprint({name_, binary.view()})) return std::nullopt;
  return binary.str();
}

bool CacheEntry::store(std::string_view binary) const {
  try {
    std::filesystem::create_directories(folder_);
    system::replace_file(folder_ / name_,
                         fmt::format("{}\n{}", fingerprint({name_, binary}), binary));
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace kerngauge::device
