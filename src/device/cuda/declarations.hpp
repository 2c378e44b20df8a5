// The parts of cuda.h, nvrtc.h, nvml.h and cupti.h that kerngauge uses, so that it builds without
// them. Symbols are the exact exported names. tests/device/nvidia_headers_test.cpp holds each row
// against the real header.
#pragma once

#include <cstddef>

namespace kerngauge::device::cuda {

using Handle = void*;
using Address = unsigned long long;

/// CUmemPoolProps.
struct PoolProperties {
  int kind, handle_kinds, location_kind, ordinal;
  alignas(8) unsigned char rest[72];
};

/// CUDA_ARRAY3D_DESCRIPTOR.
struct ArrayDescriptor {
  std::size_t width, height, depth;
  int format;
  unsigned channels, flags;
};

/// CUDA_RESOURCE_DESC. `resource` is an array's handle or an address, and only an address has the
/// next three fields.
struct ResourceDescriptor {
  int kind;
  Address resource;
  int format;
  unsigned channels;
  std::size_t bytes;
  unsigned char rest[112];
};

/// CUDA_TEXTURE_DESC.
struct TextureDescriptor {
  int address_modes[3];
  int filter_mode;
  unsigned flags;
  unsigned char rest[84];
};

/// CUDA_MEMCPY3D.
struct BoxCopy {
  struct End {
    std::size_t origin[4];
    int kind;
    const void* host;
    Address device;
    Handle array, reserved;
    std::size_t pitch, height;
  };
  End from, to;
  std::size_t width_bytes, height, depth;
};

/// CUlaunchAttribute, for one whose value is an int.
struct LaunchAttribute {
  int id;
  alignas(8) int value;
  unsigned char rest[60];
};

/// CUlaunchConfig.
struct LaunchConfiguration {
  unsigned grid[3], block[3], pool_bytes;
  Handle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

/// nvmlFieldValue_t, for an unsigned field. One of 32 bits is the low half of `value`.
struct NvmlField {
  unsigned id, scope;
  long long timestamp, latency;
  int type, status;
  unsigned long long value;
};

/// nvmlEventData_t.
struct NvmlEvent {
  Handle gpu;
  unsigned long long kind, xid;
  unsigned gpu_instance, compute_instance;
};

/// nvmlMemory_t.
struct NvmlMemory {
  unsigned long long total, free, used;
};

/// What CUpti_ActivityKernel, ...Memcpy, ...MemcpyPtoP and ...Memset begin with, in all versions
/// from CUDA 11 on. Only a kernel's record reaches as far as `name`.
struct CuptiRecord {
  int kind;
  unsigned char before_times[12];
  unsigned long long start, end;
  unsigned char before_name[72];
  const char* name;
};

using CuptiLend = void (*)(unsigned char** buffer, std::size_t* size, std::size_t* most_records);
using CuptiReturn = void (*)(Handle context, unsigned stream, unsigned char* buffer,
                             std::size_t size, std::size_t used);
using CuptiClock = unsigned long (*)();

}  // namespace kerngauge::device::cuda

#define KG_CUDA_FUNCTIONS(X)                                                                \
  X(cuInit, int(unsigned))                                                                  \
  X(cuDriverGetVersion, int(int*))                                                          \
  X(cuGetErrorName, int(int, const char**))                                                 \
  X(cuGetErrorString, int(int, const char**))                                               \
  X(cuDeviceGetCount, int(int*))                                                            \
  X(cuDeviceGet, int(int*, int))                                                            \
  X(cuDeviceGetName, int(char*, int, int))                                                  \
  X(cuDeviceGetUuid, int(void*, int))                                                       \
  X(cuDeviceGetUuid_v2, int(void*, int))                                                    \
  X(cuDeviceGetAttribute, int(int*, int, int))                                              \
  X(cuDeviceTotalMem_v2, int(std::size_t*, int))                                            \
  X(cuDeviceGetPCIBusId, int(char*, int, int))                                              \
  X(cuDeviceCanAccessPeer, int(int*, int, int))                                             \
  X(cuCtxEnablePeerAccess, int(Handle, unsigned))                                           \
  X(cuDevicePrimaryCtxRetain, int(Handle*, int))                                            \
  X(cuCtxPushCurrent_v2, int(Handle))                                                       \
  X(cuCtxPopCurrent_v2, int(Handle*))                                                       \
  X(cuCtxSynchronize, int())                                                                \
  X(cuCtxRecordEvent, int(Handle, Handle))                                                  \
  X(cuCtxWaitEvent, int(Handle, Handle))                                                    \
  X(cuMemGetInfo_v2, int(std::size_t*, std::size_t*))                                       \
  X(cuMemAlloc_v2, int(Address*, std::size_t))                                              \
  X(cuMemFree_v2, int(Address))                                                             \
  X(cuMemPoolCreate, int(Handle*, const void*))                                             \
  X(cuMemPoolSetAttribute, int(Handle, int, void*))                                         \
  X(cuMemAllocFromPoolAsync, int(Address*, std::size_t, Handle, Handle))                    \
  X(cuMemFreeAsync, int(Address, Handle))                                                   \
  X(cuMemHostAlloc, int(void**, std::size_t, unsigned))                                     \
  X(cuMemFreeHost, int(void*))                                                              \
  X(cuMemHostGetDevicePointer_v2, int(Address*, void*, unsigned))                           \
  X(cuMemcpyHtoDAsync_v2, int(Address, const void*, std::size_t, Handle))                   \
  X(cuMemcpyDtoHAsync_v2, int(void*, Address, std::size_t, Handle))                         \
  X(cuMemcpyDtoDAsync_v2, int(Address, Address, std::size_t, Handle))                       \
  X(cuMemsetD8Async, int(Address, unsigned char, std::size_t, Handle))                      \
  X(cuStreamCreate, int(Handle*, unsigned))                                                 \
  X(cuStreamDestroy_v2, int(Handle))                                                        \
  X(cuStreamSynchronize, int(Handle))                                                       \
  X(cuStreamWaitEvent, int(Handle, Handle, unsigned))                                       \
  X(cuStreamBeginCapture_v2, int(Handle, int))                                              \
  X(cuStreamEndCapture, int(Handle, Handle*))                                               \
  X(cuGraphInstantiateWithFlags, int(Handle*, Handle, unsigned long long))                  \
  X(cuGraphLaunch, int(Handle, Handle))                                                     \
  X(cuGraphDestroy, int(Handle))                                                            \
  X(cuGraphExecDestroy, int(Handle))                                                        \
  X(cuEventCreate, int(Handle*, unsigned))                                                  \
  X(cuEventDestroy_v2, int(Handle))                                                         \
  X(cuEventRecord, int(Handle, Handle))                                                     \
  X(cuEventSynchronize, int(Handle))                                                        \
  X(cuEventElapsedTime, int(float*, Handle, Handle))                                        \
  X(cuModuleLoadData, int(Handle*, const void*))                                            \
  X(cuModuleUnload, int(Handle))                                                            \
  X(cuModuleGetFunction, int(Handle*, Handle, const char*))                                 \
  X(cuModuleGetGlobal_v2, int(Address*, std::size_t*, Handle, const char*))                 \
  X(cuModuleGetFunctionCount, int(unsigned*, Handle))                                       \
  X(cuModuleEnumerateFunctions, int(Handle*, unsigned, Handle))                             \
  X(cuFuncGetName, int(const char**, Handle))                                               \
  X(cuFuncGetParamInfo, int(Handle, std::size_t, std::size_t*, std::size_t*))               \
  X(cuArray3DCreate_v2, int(Handle*, const void*))                                          \
  X(cuArrayDestroy, int(Handle))                                                            \
  X(cuMemcpy3DAsync_v2, int(const void*, Handle))                                           \
  X(cuTexObjectCreate, int(Address*, const void*, const void*, const void*))                \
  X(cuTexObjectDestroy, int(Address))                                                       \
  X(cuSurfObjectCreate, int(Address*, const void*))                                         \
  X(cuSurfObjectDestroy, int(Address))                                                      \
  X(cuFuncGetAttribute, int(int*, int, Handle))                                             \
  X(cuFuncSetAttribute, int(Handle, int, int))                                              \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int(int*, Handle, int, std::size_t))       \
  X(cuLaunchKernelEx, int(const void*, Handle, void**, void**))                             \
  X(cuLaunchKernel, int(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
                        unsigned, Handle, void**, void**))

#define KG_CUDA_CONSTANTS(X)                                   \
  X(CUDA_ERROR_INVALID_VALUE, 1)                               \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                               \
  X(CUDA_ERROR_STUB_LIBRARY, 34)                               \
  X(CUDA_ERROR_NO_DEVICE, 100)                                 \
  X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704)               \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)              \
  X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                        \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)              \
  X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                        \
  X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                 \
  X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)           \
  X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                     \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)    \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
  X(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 86)      \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
  X(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 115)           \
  X(CU_MEM_ALLOCATION_TYPE_PINNED, 1)                          \
  X(CU_MEM_LOCATION_TYPE_DEVICE, 1)                            \
  X(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)                      \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                    \
  X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                     \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                             \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
  X(CU_AD_FORMAT_UNSIGNED_INT8, 1)                             \
  X(CU_AD_FORMAT_UNSIGNED_INT16, 2)                            \
  X(CU_AD_FORMAT_UNSIGNED_INT32, 3)                            \
  X(CU_AD_FORMAT_SIGNED_INT8, 8)                               \
  X(CU_AD_FORMAT_SIGNED_INT16, 9)                              \
  X(CU_AD_FORMAT_SIGNED_INT32, 10)                             \
  X(CU_AD_FORMAT_HALF, 16)                                     \
  X(CU_AD_FORMAT_FLOAT, 32)                                    \
  X(CU_MEMORYTYPE_DEVICE, 2)                                   \
  X(CU_MEMORYTYPE_ARRAY, 3)                                    \
  X(CU_RESOURCE_TYPE_ARRAY, 0)                                 \
  X(CU_RESOURCE_TYPE_LINEAR, 2)                                \
  X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)  \
  X(CU_EVENT_DISABLE_TIMING, 2)                                \
  X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                         \
  X(CU_STREAM_NON_BLOCKING, 1)

/// cuda.h has this one as the macro CU_MEMHOSTALLOC_DEVICEMAP.
#define KG_CUDA_HOST_ALLOC_MAPPED 2

/// cuda.h has these as the macros CUDA_ARRAY3D_SURFACE_LDST, CU_TRSF_READ_AS_INTEGER and
/// CU_TRSF_NORMALIZED_COORDINATES.
#define KG_CUDA_ARRAY_IS_SURFACE 2U
#define KG_CUDA_READ_AS_INTEGER 1U
#define KG_CUDA_NORMALIZED_COORDINATES 2U

#define KG_NVRTC_FUNCTIONS(X)                                                            \
  X(nvrtcVersion, int(int*, int*))                                                       \
  X(nvrtcGetErrorString, const char*(int))                                               \
  X(nvrtcGetNumSupportedArchs, int(int*))                                                \
  X(nvrtcGetSupportedArchs, int(int*))                                                   \
  X(nvrtcCreateProgram,                                                                  \
    int(Handle*, const char*, const char*, int, const char* const*, const char* const*)) \
  X(nvrtcDestroyProgram, int(Handle*))                                                   \
  X(nvrtcCompileProgram, int(Handle, int, const char* const*))                           \
  X(nvrtcAddNameExpression, int(Handle, const char*))                                    \
  X(nvrtcGetLoweredName, int(Handle, const char*, const char**))                         \
  X(nvrtcGetProgramLogSize, int(Handle, std::size_t*))                                   \
  X(nvrtcGetProgramLog, int(Handle, char*))                                              \
  X(nvrtcGetCUBINSize, int(Handle, std::size_t*))                                        \
  X(nvrtcGetCUBIN, int(Handle, char*))                                                   \
  X(nvrtcGetPTXSize, int(Handle, std::size_t*))                                          \
  X(nvrtcGetPTX, int(Handle, char*))

#define KG_CUPTI_FUNCTIONS(X)                                    \
  X(cuptiActivityRegisterCallbacks, int(CuptiLend, CuptiReturn)) \
  X(cuptiActivityRegisterTimestampCallback, int(CuptiClock))     \
  X(cuptiActivityEnable, int(int))                               \
  X(cuptiActivityDisable, int(int))                              \
  X(cuptiActivityFlushAll, int(unsigned))                        \
  X(cuptiActivityGetNextRecord, int(unsigned char*, std::size_t, Handle*))

#define KG_CUPTI_CONSTANTS(X)                  \
  X(CUPTI_ACTIVITY_KIND_MEMCPY, 1)             \
  X(CUPTI_ACTIVITY_KIND_MEMSET, 2)             \
  X(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, 10) \
  X(CUPTI_ACTIVITY_KIND_MEMCPY2, 22)           \
  X(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED, 1)

#define KG_NVML_FUNCTIONS(X)                                                            \
  X(nvmlInit_v2, int())                                                                 \
  X(nvmlErrorString, const char*(int))                                                  \
  X(nvmlDeviceGetHandleByPciBusId_v2, int(const char*, Handle*))                        \
  X(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, int(Handle, Handle*))                 \
  X(nvmlDeviceGetMigMode, int(Handle, unsigned*, unsigned*))                            \
  X(nvmlDeviceGetTotalEnergyConsumption, int(Handle, unsigned long long*))              \
  X(nvmlDeviceGetFieldValues, int(Handle, int, void*))                                  \
  X(nvmlDeviceGetPowerUsage, int(Handle, unsigned*))                                    \
  X(nvmlDeviceGetEnforcedPowerLimit, int(Handle, unsigned*))                            \
  X(nvmlDeviceGetTemperature, int(Handle, int, unsigned*))                              \
  X(nvmlDeviceGetClockInfo, int(Handle, int, unsigned*))                                \
  X(nvmlDeviceGetComputeRunningProcesses_v3, int(Handle, unsigned*, void*))             \
  X(nvmlDeviceGetGraphicsRunningProcesses_v3, int(Handle, unsigned*, void*))            \
  X(nvmlSystemGetDriverVersion, int(char*, unsigned))                                   \
  X(nvmlDeviceGetHandleByUUID, int(const char*, Handle*))                               \
  X(nvmlDeviceGetMaxPcieLinkGeneration, int(Handle, unsigned*))                         \
  X(nvmlDeviceGetCurrPcieLinkGeneration, int(Handle, unsigned*))                        \
  X(nvmlDeviceGetMaxPcieLinkWidth, int(Handle, unsigned*))                              \
  X(nvmlDeviceGetPowerManagementDefaultLimit, int(Handle, unsigned*))                   \
  X(nvmlDeviceGetMemoryInfo, int(Handle, void*))                                        \
  X(nvmlDeviceGetTotalEccErrors, int(Handle, int, int, unsigned long long*))            \
  X(nvmlDeviceGetRemappedRows, int(Handle, unsigned*, unsigned*, unsigned*, unsigned*)) \
  X(nvmlDeviceGetCurrPcieLinkWidth, int(Handle, unsigned*))                             \
  X(nvmlDeviceGetTemperatureThreshold, int(Handle, int, unsigned*))                     \
  X(nvmlDeviceGetNvLinkState, int(Handle, unsigned, int*))                              \
  X(nvmlEventSetCreate, int(Handle*))                                                   \
  X(nvmlDeviceRegisterEvents, int(Handle, unsigned long long, Handle))                  \
  X(nvmlEventSetWait_v2, int(Handle, void*, unsigned))                                  \
  X(nvmlEventSetFree, int(Handle))                                                      \
  X(nvmlDeviceGetCurrentClocksThrottleReasons, int(Handle, unsigned long long*))        \
  X(nvmlDeviceGetCurrentClocksEventReasons, int(Handle, unsigned long long*))

#define KG_NVML_CONSTANTS(X)                 \
  X(NVML_ERROR_INSUFFICIENT_SIZE, 7)         \
  X(NVML_TEMPERATURE_GPU, 0)                 \
  X(NVML_MEMORY_ERROR_TYPE_CORRECTED, 0)     \
  X(NVML_MEMORY_ERROR_TYPE_UNCORRECTED, 1)   \
  X(NVML_VOLATILE_ECC, 0)                    \
  X(NVML_TEMPERATURE_THRESHOLD_MEM_MAX, 2)   \
  X(NVML_TEMPERATURE_THRESHOLD_GPU_MAX, 3)   \
  X(NVML_VALUE_TYPE_UNSIGNED_INT, 1)         \
  X(NVML_GPU_RECOVERY_ACTION_NONE, 0)        \
  X(NVML_GPU_RECOVERY_ACTION_NODE_REBOOT, 2) \
  X(NVML_CLOCK_SM, 1)                        \
  X(NVML_CLOCK_MEM, 2)

/// nvml.h has these as macros, so they go by names of ours: its name, the value, and our name.
#define KG_NVML_MACROS(X)                                                          \
  X(NVML_FI_DEV_RETIRED_SBE, 29, field_pages_retired_as_worn)                      \
  X(NVML_FI_DEV_RETIRED_DBE, 30, field_pages_retired_as_wrong)                     \
  X(NVML_FI_DEV_RETIRED_PENDING, 31, field_retirement_pending)                     \
  X(NVML_FI_DEV_MEMORY_TEMP, 82, field_memory_celsius)                             \
  X(NVML_FI_DEV_PCIE_REPLAY_COUNTER, 94, field_pcie_replays)                       \
  X(NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY, 161, field_nvlink_replays)                 \
  X(NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY, 162, field_nvlink_recoveries)            \
  X(NVML_FI_DEV_NVLINK_ERROR_DL_CRC, 163, field_nvlink_crc_errors)                 \
  X(NVML_FI_DEV_POWER_INSTANT, 186, field_instant_power)                           \
  X(NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS, 215, field_nvlink_5_recoveries) \
  X(NVML_FI_DEV_GET_GPU_RECOVERY_ACTION, 230, field_recovery_action)               \
  X(NVML_NVLINK_MAX_LINKS, 18, most_nvlinks)                                       \
  X(nvmlEventTypeXidCriticalError, 8, event_xid)
#define KG_NVML_MACRO(theirs, value, ours) [[maybe_unused]] inline constexpr unsigned ours = value;

/// Bits of the clocks event reasons that slow a busy GPU: nvml.h's macro, its value, our words.
#define KG_NVML_THROTTLES(X)                                           \
  X(nvmlClocksEventReasonSwPowerCap, 0x4, "the power cap")             \
  X(nvmlClocksThrottleReasonHwSlowdown, 0x8, "a hardware slowdown")    \
  X(nvmlClocksEventReasonSwThermalSlowdown, 0x20, "the thermal limit") \
  X(nvmlClocksThrottleReasonHwThermalSlowdown, 0x40, "overheating")    \
  X(nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80, "the power brake")
