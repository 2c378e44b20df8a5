// A libnvidia-ml.so.1 with ten GPUs. GPU n draws 100 (n + 1) watts, its UUID begins with the digit
// n, and it is on PCI bus n. GPU 0 is sound. 1 is shared and capped, 2 has no counter, and 3 is
// split by MIG. 4 gets uncorrected ECC errors and 5 corrected ones. 6 is at its thermal limit, 7
// under the power brake, 8 on a narrow and slow link, and 9 has its power cap turned down.
#include <chrono>

#include "device/cuda/declarations.hpp"

namespace {

constexpr int not_supported = 3;
constexpr int not_found = 6;

int gpus[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
int instance = -1;

template <class T>
int answer(T* place, auto value) {
  *place = static_cast<T>(value);
  return 0;
}

int by_digit(char digit, int** gpu) {
  return digit >= '0' && digit <= '9' ? answer(gpu, &gpus[digit - '0']) : not_found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int nvmlInit_v2() { return 0; }
int nvmlSystemGetDriverVersion(char* /*text*/, unsigned /*size*/) { return not_supported; }
int nvmlDeviceGetHandleByUUID(const char* name, int** gpu) {
  if (name[4] != '3') return name[0] == 'G' ? by_digit(name[4], gpu) : not_found;
  return name[0] == 'M' ? answer(gpu, &instance) : not_found;
}
int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(int* /*part*/, int** gpu) {
  return by_digit('3', gpu);
}
int nvmlDeviceGetMigMode(const int* gpu, unsigned* now, unsigned* /*pending*/) {
  return answer(now, *gpu == 3);
}
int nvmlDeviceGetHandleByPciBusId_v2(const char* address, int** gpu) {
  return by_digit(address[6], gpu);
}
int nvmlDeviceGetTotalEnergyConsumption(const int* gpu, unsigned long long* millijoules) {
  using namespace std::chrono;
  const auto steps = steady_clock::now().time_since_epoch() / 100ms;
  return *gpu == 2 ? not_supported : answer(millijoules, steps * 10'000 * (*gpu + 1));
}
int nvmlDeviceGetFieldValues(const int* gpu, int /*count*/,
                             kerngauge::device::cuda::NvmlField* field) {
  field->status = *gpu == 2 || field->id != KG_NVML_POWER_INSTANT ? not_supported : 0;
  return answer(&field->value, 100'000 * (*gpu + 1));
}
int nvmlDeviceGetPowerUsage(const int* gpu, unsigned* milliwatts) {
  return answer(milliwatts, *gpu == 2 ? 300'000 : 1);
}
int nvmlDeviceGetEnforcedPowerLimit(const int* gpu, unsigned* milliwatts) {
  return answer(milliwatts, *gpu == 9 ? 350'000 : 700'000);
}
int nvmlDeviceGetPowerManagementDefaultLimit(int* /*gpu*/, unsigned* milliwatts) {
  return answer(milliwatts, 700'000);
}
int nvmlDeviceGetTotalEccErrors(const int* gpu, int uncorrected, int /*counter*/,
                                unsigned long long* count) {
  static unsigned so_far[10];
  return answer(count, *gpu == (uncorrected != 0 ? 4 : 5) ? so_far[*gpu]++ : 0);
}
int nvmlDeviceGetRemappedRows(const int* gpu, unsigned* /*corrected*/, unsigned* /*uncorrected*/,
                              unsigned* pending, unsigned* failed) {
  return answer(pending, *gpu == 5) + answer(failed, *gpu == 4);
}
int nvmlDeviceGetMaxPcieLinkGeneration(int* /*gpu*/, unsigned* generation) {
  return answer(generation, 5);
}
int nvmlDeviceGetCurrPcieLinkGeneration(const int* gpu, unsigned* generation) {
  return answer(generation, *gpu == 8 ? 3 : 5);
}
int nvmlDeviceGetMaxPcieLinkWidth(int* /*gpu*/, unsigned* lanes) { return answer(lanes, 16); }
int nvmlDeviceGetCurrPcieLinkWidth(const int* gpu, unsigned* lanes) {
  return answer(lanes, *gpu == 8 ? 4 : 16);
}
int nvmlDeviceGetMemoryInfo(int* /*gpu*/, kerngauge::device::cuda::NvmlMemory* memory) {
  return answer(&memory->free, 40ULL << 30);
}
int nvmlDeviceGetTemperature(int* /*gpu*/, int /*sensor*/, unsigned* celsius) {
  return answer(celsius, 55);
}
int nvmlDeviceGetClockInfo(int* /*gpu*/, int clock, unsigned* megahertz) {
  return answer(megahertz, 1000 * clock);
}
int nvmlDeviceGetCurrentClocksEventReasons(const int* gpu, unsigned long long* reasons) {
  return answer(reasons, *gpu == 1 ? 0x4 : *gpu == 6 ? 0x20 : *gpu == 7 ? 0x80 : 0);
}
int nvmlDeviceGetComputeRunningProcesses_v3(const int* gpu, unsigned* count, void* /*list*/) {
  return 7 + answer(count, *gpu == 1 ? 3 : 0);
}
int nvmlDeviceGetGraphicsRunningProcesses_v3(int* /*gpu*/, unsigned* count, void* /*list*/) {
  return answer(count, 0);
}
}
// NOLINTEND(readability-identifier-naming)
