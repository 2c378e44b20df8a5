#include "device/cuda/own_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <map>
#include <mutex>

#include "device/cuda/parameters.hpp"
#include "device/cuda/ptx.hpp"

namespace kerngauge::device::cuda {
namespace {

/// No text has a null in it, so nulls part the fields. The image comes last.
std::string packed(const OwnCode& code) {
  std::string bytes;
  const auto add = [&](const std::string& text) { bytes.append(text.c_str()).append(1, '\0'); };
  for (const std::string* text : {&code.compiler, &code.ptx, &code.log}) add(*text);
  for (const std::string& stamp : code.stamps) add(stamp);
  add("");
  for (const auto& [symbol, signature] : code.entries) {
    add(symbol);
    add(signature);
  }
  add("");
  return bytes + code.image;
}

OwnCode unpacked(const std::string& bytes) {
  std::size_t at = 0;
  const auto next = [&] {
    std::string text(&bytes.at(at));
    at += text.size() + 1;
    return text;
  };
  OwnCode code{.compiler = next(), .ptx = next(), .log = next(), .cached = true};
  for (std::string stamp; !(stamp = next()).empty();) code.stamps.push_back(stamp);
  for (std::string symbol; !(symbol = next()).empty();) code.entries.push_back({symbol, next()});
  code.image = bytes.substr(at);
  return code;
}

bool is_current(const std::string& stamp) {
  return stamp_of(stamp.substr(stamp.find('/'))) == stamp;
}

const OwnCode::Entry& entry_of(const OwnCode& code, const Program& program) {
  return code.entries.at(static_cast<std::size_t>(
      std::ranges::find(program.siblings, program.entry) - program.siblings.begin()));
}

/// The number that comes before these words, or 0.
std::uint64_t number_before(const std::string& text, const char* words) {
  const std::size_t end = text.find(words);
  if (end == std::string::npos) return 0;
  return std::strtoull(&text[text.find_last_not_of("0123456789", end - 1) + 1], nullptr, 10);
}

}  // namespace

Interface OwnCode::interface_of(const Program& program) const {
  const Entry& entry = entry_of(*this, program);
  const Ptx text(ptx);
  Interface interface{.symbol = entry.symbol, .variables = text.variables_for(entry.symbol)};
  for (const std::string& declaration : text.parameters_of(entry.symbol)) {
    const Variable storage = storage_in(declaration);
    interface.parameters.push_back(
        parameter_of_size(static_cast<unsigned>(storage.bytes), storage.is_float));
  }
  describe_by_types(entry.signature, interface.parameters);
  return interface;
}

std::optional<Usage> OwnCode::usage_of(const Program& program) const {
  const std::size_t start =
      log.find(fmt::format("Function properties for {}\n", entry_of(*this, program).symbol));
  const std::size_t used = log.find("Used ", start);
  if (used == std::string::npos) return std::nullopt;
  const std::string report = log.substr(start, log.find('\n', used) - start);
  return Usage{number_before(report, " registers"), number_before(report, " bytes stack frame"),
               number_before(report, " bytes spill stores"),
               number_before(report, " bytes spill loads"), number_before(report, " bytes smem")};
}

std::string stamp_of(const std::filesystem::path& file) {
  std::error_code gone;  // Its figures are then ones that no file has.
  return fmt::format("{} {} {}", file_size(file, gone),
                     last_write_time(file, gone).time_since_epoch().count(),
                     absolute(file).string());
}

OwnCode through_cache(const CacheEntry& entry, const std::function<OwnCode()>& compile) {
  struct Turn {
    std::mutex mutex;
    std::exception_ptr failure;
  };
  static std::mutex mutex;
  static std::map<std::string, Turn> turns;
  std::unique_lock finding(mutex);
  Turn& turn = turns[entry.name()];
  finding.unlock();

  const std::scoped_lock lock(turn.mutex);
  if (turn.failure) std::rethrow_exception(turn.failure);
  if (const auto bytes = entry.load()) {
    if (OwnCode code = unpacked(*bytes); std::ranges::all_of(code.stamps, is_current)) return code;
  }
  try {
    OwnCode code = compile();
    entry.store(packed(code));
    return code;
  } catch (const CompileError&) {
    turn.failure = std::current_exception();
    throw;
  }
}

}  // namespace kerngauge::device::cuda
