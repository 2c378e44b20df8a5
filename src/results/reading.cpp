#include "results/reading.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <kerngauge/error.hpp>
#include <set>
#include <sstream>

#include "results/slot.hpp"

namespace kerngauge::results {
namespace {

[[noreturn]] void refuse_size() {
  throw InvalidArgument(fmt::format("it is too large: the limit is {} GiB", most_file_bytes >> 30));
}

/// A pipe has no size to ask for beforehand.
class Counted final : public std::streambuf {
 public:
  explicit Counted(std::streambuf& source) : source_(source) {}

  bool is_blank = true;
  bool has_ended = false;

 private:
  int_type underflow() override {
    const std::streamsize count = source_.sgetn(bytes_.data(), std::ssize(bytes_));
    if ((total_ += static_cast<std::uint64_t>(count)) > most_file_bytes) refuse_size();
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    is_blank &= std::string_view(gptr(), egptr()).find_first_not_of(" \t\r\n") == std::string::npos;
    has_ended = count == 0;
    return has_ended ? traits_type::eof() : traits_type::to_int_type(bytes_[0]);
  }

  std::streambuf& source_;
  std::array<char, 16384> bytes_{};
  std::uint64_t total_ = 0;
};

/// It reads on after a misfit, because a later schema or another tool is the likelier cause.
class Reader final : public nlohmann::json::json_sax_t {
 public:
  Reader(std::streambuf& source, Slot root) : source_(source), root_(root) {
    std::istream stream(&source_);
    nlohmann::json::sax_parse(stream, this);
  }

  std::optional<std::string> misfit;
  /// Whatever else the text holds.
  nlohmann::json schema, version;
  bool has_results = false;

  bool null() override {
    // A field that is null is as one that is absent.
    return (!path_.empty() && !path_.back().is_list) || take(nullptr);
  }
  bool boolean(bool value) override { return take(value); }
  bool number_integer(std::int64_t value) override { return take(value); }
  bool number_unsigned(std::uint64_t value) override { return take(value); }
  bool number_float(double value, const std::string& /*text*/) override { return take(value); }
  bool string(std::string& value) override { return take(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    path_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (source_.is_blank) throw InvalidArgument("it is empty");
    if (source_.has_ended && !path_.empty())
      throw InvalidArgument("it is truncated: the JSON breaks off in " + place());
    const std::string_view words = error.what();
    throw InvalidArgument(
        fmt::format("it is not valid JSON: {:.200}", words.substr(words.find(' ') + 1)));
  }

 private:
  struct Level {
    Slot slot;
    bool is_list;
    std::string key;
    std::size_t items = 0;
  };

  /// As in "results[3].time".
  [[nodiscard]] std::string place() const {
    std::string text;
    for (const Level& level : path_) {
      if (level.items > 0 && level.is_list) text += fmt::format("[{}]", level.items - 1);
      if (!level.key.empty()) text += fmt::format("{}{:.40}", text.empty() ? "" : ".", level.key);
    }
    return text.empty() ? "its outermost part" : text;
  }

  void attempt(const auto& step) {
    try {
      if (!misfit) step();
    } catch (const Misfit& cause) {
      misfit = fmt::format("{} {}", place(), cause.what());
    }
  }

  Slot next() {
    if (path_.empty()) return root_;
    ++path_.back().items;
    return path_.back().slot.member(path_.back().key);
  }

  [[nodiscard]] bool is_at(std::string_view top_key) const {
    return path_.size() == 1 && path_[0].key == top_key;
  }

  bool take(const nlohmann::json& scalar) {
    if (is_at("schema")) schema = scalar;
    if (is_at("version")) version = scalar;
    attempt([&] { next().set(scalar); });
    return true;
  }

  bool open(bool is_list) {
    if (path_.size() == most_nesting)
      throw InvalidArgument(fmt::format("it is nested too deeply: over {} levels", most_nesting));
    has_results |= is_at("results");
    Slot opened;
    attempt([&] { opened = next().open(is_list); });
    path_.push_back({opened, is_list});
    return true;
  }

  bool close() {
    path_.pop_back();
    if (!path_.empty()) attempt([&] { path_.back().slot.end_member(); });
    return true;
  }

  Counted source_;
  Slot root_;
  std::vector<Level> path_;
};

/// Afterwards each row's device is in the list, and only once.
void complete_devices(Document& document) {
  std::set<std::pair<std::string, std::string>> listed;
  for (const Device& device : document.devices) {
    if (!listed.emplace(device.host, device.id).second)
      throw InvalidArgument(fmt::format("it lists {} of '{}' twice", device.id, device.host));
  }
  for (const Row& row : document.results) {
    if (listed.emplace(row.host, row.device).second)
      document.devices.push_back({.id = row.device, .name = "unknown", .host = row.host});
  }
}

Document document_from(std::streambuf& source) {
  Document document;
  const Reader reader(source, Slot(document));
  if (reader.schema.is_number() && reader.schema > schema_version) {
    throw InvalidArgument(fmt::format(
        "it has the newer schema {}, from a later kerngauge, {:.40}; this one reads schema {}",
        reader.schema.dump(), reader.version.is_string() ? reader.version.get<std::string>() : "?",
        schema_version));
  }
  if (reader.schema != schema_version || !reader.has_results) {
    throw InvalidArgument(
        fmt::format("it is JSON, but not kerngauge's results, which have {}",
                    reader.schema != schema_version ? "\"schema\": 1" : "a list of \"results\""));
  }
  if (reader.misfit) throw InvalidArgument(*reader.misfit);
  complete_devices(document);
  return document;
}

template <class T>
T parsed(std::string_view text) {
  T value;
  std::stringbuf source{std::string(text)};
  if (const Reader reader(source, Slot(value)); reader.misfit)
    throw InvalidArgument("a row cannot be read: " + *reader.misfit);
  return value;
}

}  // namespace

Document read_results(const std::string& name) {
  const std::filesystem::path path = name == "-" ? "/dev/stdin" : name;
  const auto failure = [&](const std::string& cause) {
    return InvalidArgument(fmt::format("cannot read '{}': {}", name, cause));
  };
  try {
    std::filebuf file;
    if (file.open(path, std::ios::in) == nullptr)
      throw std::system_error(errno, std::generic_category());
    if (is_regular_file(path) && file_size(path) > most_file_bytes) refuse_size();
    return document_from(file);
  } catch (const InvalidArgument& cause) {
    throw failure(cause.what());
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  }
}

Document document_from_json(std::string_view text) {
  std::stringbuf source{std::string(text)};
  return document_from(source);
}

Row row_from_json(std::string_view text) { return parsed<Row>(text); }
std::vector<Row> rows_from_json(std::string_view text) { return parsed<std::vector<Row>>(text); }

}  // namespace kerngauge::results
