// A libcuda.so.1 that supports CUDA 10.2 and describes one GPU. It can run nothing.
#include <cstddef>

namespace {

template <class T>
int answer(T* place, T value) {
  *place = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int cuInit(unsigned /*flags*/) { return 0; }
int cuDriverGetVersion(int* version) { return answer(version, 10020); }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGet(int* device, int ordinal) { return answer(device, ordinal); }
int cuDeviceGetName(char* name, int /*size*/, int /*device*/) { return answer(name, 'G'); }
int cuDeviceGetUuid(char* uuid, int /*device*/) { return answer(uuid, 'U'); }
int cuDeviceGetPCIBusId(char* address, int /*size*/, int /*device*/) {
  return answer(address, 'P');
}
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  return answer(bytes, std::size_t{1});
}
int cuDeviceGetAttribute(int* value, int /*which*/, int /*device*/) { return answer(value, 8); }
}
// NOLINTEND(readability-identifier-naming)
