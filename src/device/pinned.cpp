#include "device/pinned.hpp"

#include <map>
#include <mutex>

namespace kerngauge::device {
namespace {

struct Record {
  std::mutex mutex;
  /// From the end of each range to its start and its device.
  std::map<const std::uint8_t*, std::pair<const std::uint8_t*, const Backend*>> ranges;
};

/// Never destroyed: a static PinnedBuffer may outlive it otherwise.
Record& record() {
  static Record& only = *new Record;
  return only;
}

}  // namespace

std::shared_ptr<std::uint8_t> recorded_as_pinned(const Device& device,
                                                 std::shared_ptr<std::uint8_t> data,
                                                 std::size_t size) {
  std::uint8_t* const start = data.get();
  {
    const std::scoped_lock lock(record().mutex);
    record().ranges[start + size] = {start, &device.backend()};
  }
  return {start, [data = std::move(data), size](std::uint8_t* first) {
            const std::scoped_lock lock(record().mutex);
            record().ranges.erase(first + size);
          }};
}

bool is_pinned(const Device& device, ConstByteSpan bytes) {
  const std::scoped_lock lock(record().mutex);
  const auto range = record().ranges.lower_bound(bytes.data() + bytes.size());
  return range != record().ranges.end() && !std::less()(bytes.data(), range->second.first) &&
         range->second.second == &device.backend();
}

}  // namespace kerngauge::device
