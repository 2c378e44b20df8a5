#include "device/cuda/trace.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "device/cuda/cuda.hpp"
#include "device/cuda/declarations.hpp"
#include "device/cuda/mark.cl.hpp"
#include "device/cuda/toolkit.hpp"
#include "system/shared_library.hpp"

namespace kerngauge::device::cuda {
namespace {

KG_CUPTI_CONSTANTS(KG_CONSTANT)

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
constexpr const char* mark_entry = "kerngauge_mark";
constexpr std::size_t record_buffer_bytes = 64 * KiB;

/// Empty if there is none. Two versions must not meet in a process, so a loaded one comes first.
std::string cupti_file() {
  if (const char* named = std::getenv("KERNGAUGE_CUPTI"); named != nullptr && *named != '\0')
    return std::string_view(named) == "none" ? "" : named;
  constexpr std::array names{"libcupti.so.13", "libcupti.so.12"};
  for (const char* name : names) {
    if (dlopen(name, RTLD_NOW | RTLD_NOLOAD) != nullptr) return name;
  }
  for (const char* inside : {"lib64", "extras/CUPTI/lib64"}) {
    for (const std::string& folder : library_folders(inside)) {
      for (const char* name : names) {
        if (system::SharedLibrary(folder + name)) return folder + name;
      }
    }
  }
  return "";
}

Activity activity_of(const CuptiRecord& record) {
  static const std::string gate_entry = gate_program().entry;
  Activity activity{static_cast<std::int64_t>(record.start), static_cast<std::int64_t>(record.end)};
  if (record.kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || record.name == nullptr)
    return activity;
  if (record.name == gate_entry) activity.kind = Activity::Kind::gate;
  if (std::strcmp(record.name, mark_entry) == 0) activity.kind = Activity::Kind::mark;
  return activity;
}

}  // namespace

/// CUPTI's callbacks take no pointer of ours, and may come from a thread of its own.
struct Trace::Cupti {
  system::SharedLibrary library;
  KG_CUPTI_FUNCTIONS(KG_ENTRY_POINT)

  static inline const Cupti* loaded = nullptr;
  static inline std::mutex mutex;
  static inline std::vector<Activity> gathered;

  static void lend(unsigned char** buffer, std::size_t* size, std::size_t* most_records) {
    *buffer = static_cast<unsigned char*>(std::calloc(record_buffer_bytes, 1));
    *size = record_buffer_bytes;
    *most_records = 0;
  }

  static void take_back(Handle /*context*/, unsigned /*stream*/, unsigned char* buffer,
                        std::size_t size, std::size_t used) {
    if (size != record_buffer_bytes) return;  // An earlier user of CUPTI lent it, and owns it.
    const std::scoped_lock lock(mutex);
    for (Handle next = nullptr; loaded->cuptiActivityGetNextRecord(buffer, used, &next) == 0;) {
      const auto& record = *static_cast<const CuptiRecord*>(next);
      if (std::ranges::count(traced_kinds, record.kind) != 0 && record.end != 0)
        gathered.push_back(activity_of(record));
    }
    std::free(buffer);
  }

  /// CUPTI's own default, which torch's profiler replaces by a count of the processor's cycles.
  static unsigned long now_ns() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }
};

std::unique_ptr<Trace> Trace::start() {
  const std::string file = cupti_file();
  if (file.empty()) return nullptr;
  if (Cupti::loaded == nullptr) {
    const system::SharedLibrary library(file);
    if (!library) throw InvalidArgument("KERNGAUGE_CUPTI: " + library.failure());
    Cupti::loaded = new Cupti{library};  // CUPTI may call back until the process ends.
  }
  const Cupti& cupti = *Cupti::loaded;
  if (cupti.cuptiActivityRegisterTimestampCallback(Cupti::now_ns) != 0 ||
      cupti.cuptiActivityRegisterCallbacks(Cupti::lend, Cupti::take_back) != 0)
    return nullptr;
  std::unique_ptr<Trace> trace(new Trace(cupti));
  const auto enables = [&](int kind) { return cupti.cuptiActivityEnable(kind) == 0; };
  return std::ranges::all_of(traced_kinds, enables) ? std::move(trace) : nullptr;
}

// The next user of CUPTI must not be handed a buffer of ours. Detaching CUPTI altogether would take
// it from torch's profiler too.
Trace::~Trace() {
  try {
    for (const int kind : traced_kinds) cupti_.cuptiActivityDisable(kind);
    take();
  } catch (const std::exception&) {
    return;  // A library that lacks these calls has recorded nothing.
  }
}

void Trace::mark(const Stream& stream) {
  stream.device().backend().enqueue(
      stream.queue(), {{.entry = mark_entry, .files = {embedded::device_cuda_mark}, .block = 1}},
      {});
}

std::vector<Activity> Trace::take() {
  cupti_.cuptiActivityFlushAll(unsigned{CUPTI_ACTIVITY_FLAG_FLUSH_FORCED});
  const std::scoped_lock lock(Cupti::mutex);
  std::ranges::sort(Cupti::gathered, {}, &Activity::start_ns);
  return std::exchange(Cupti::gathered, {});
}

}  // namespace kerngauge::device::cuda
