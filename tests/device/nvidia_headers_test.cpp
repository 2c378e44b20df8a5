// Holds device/cuda/declarations.hpp against NVIDIA's own headers.
#include <gtest/gtest.h>

#if __has_include( \
    <cuda.h>) && __has_include(<nvrtc.h>) && __has_include(<nvml.h>) && __has_include(<cupti.h>)
#include <cuda.h>
#include <cupti.h>
#include <nvml.h>
#include <nvrtc.h>

#include <type_traits>

#include "device/cuda/declarations.hpp"
#include "device/own_kernel.hpp"

// The headers rename cuDeviceGetUuid and cuEventElapsedTime to later versions of the same form.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace kerngauge::device::cuda {
namespace {

template <class Result, class... Ours, class TheirResult, class... Theirs>
constexpr bool same_call(Result (*ours)(Ours...), TheirResult (*theirs)(Theirs...));

/// Whether ours is passed as theirs is, where `void` stands for any of their structures.
template <class Ours, class Theirs>
constexpr bool stands_for() {
  if constexpr (std::is_function_v<Ours> && std::is_function_v<Theirs>) {
    return same_call(static_cast<Ours*>(nullptr), static_cast<Theirs*>(nullptr));
  } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    return stands_for<std::remove_cv_t<std::remove_pointer_t<Ours>>,
                      std::remove_cv_t<std::remove_pointer_t<Theirs>>>();
  } else if constexpr (std::is_enum_v<Theirs>) {
    return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  } else {
    return std::is_same_v<Ours, Theirs> || (std::is_void_v<Ours> && std::is_class_v<Theirs>);
  }
}

template <class Result, class... Ours, class TheirResult, class... Theirs>
constexpr bool same_call(Result (* /*ours*/)(Ours...), TheirResult (* /*theirs*/)(Theirs...)) {
  if constexpr (sizeof...(Ours) == sizeof...(Theirs)) {
    return stands_for<Result, TheirResult>() && (stands_for<Ours, Theirs>() && ...);
  }
  return false;
}

#define SAME_CALL(symbol, ...) \
  same_call(std::add_pointer_t<__VA_ARGS__>{}, std::add_pointer_t<decltype(symbol)>{})

TEST(NvidiaHeaders, DeclareEachFunctionAsWeDo){
#define CHECK_FUNCTION(symbol, ...) EXPECT_TRUE((SAME_CALL(symbol, __VA_ARGS__))) << #symbol;
    KG_CUDA_FUNCTIONS(CHECK_FUNCTION) KG_NVRTC_FUNCTIONS(CHECK_FUNCTION)
        KG_NVML_FUNCTIONS(CHECK_FUNCTION) KG_CUPTI_FUNCTIONS(CHECK_FUNCTION)}

TEST(NvidiaHeaders, WouldShowAWrongDeclaration) {
  EXPECT_FALSE((SAME_CALL(cuMemAlloc_v2, int(Address*, unsigned))));
  EXPECT_FALSE((SAME_CALL(cuMemAlloc_v2, int(unsigned*, std::size_t))));
  EXPECT_FALSE((SAME_CALL(cuCtxSynchronize, int(Handle))));
}

#define CHECK_CONSTANT(name, value) EXPECT_EQ(static_cast<long long>(name), value) << #name;
#define CHECK_MACRO(name, value, ours) CHECK_CONSTANT(name, value)

TEST(NvidiaHeaders, GiveEachConstantOurValue) {
  KG_CUDA_CONSTANTS(CHECK_CONSTANT)
  KG_CUPTI_CONSTANTS(CHECK_CONSTANT)
  CHECK_CONSTANT(CU_MEMHOSTALLOC_DEVICEMAP, KG_CUDA_HOST_ALLOC_MAPPED)
  EXPECT_EQ(sizeof(CUuuid), 16);
  EXPECT_EQ(sizeof(CUmemPoolProps), sizeof(PoolProperties));
  EXPECT_EQ(offsetof(CUmemPoolProps, location.type), offsetof(PoolProperties, location_kind));
  EXPECT_EQ(offsetof(CUmemPoolProps, location.id), offsetof(PoolProperties, ordinal));
}

TEST(NvidiaHeaders, DescribeALaunchAsWeDo) {
  EXPECT_EQ(sizeof(CUlaunchAttribute), sizeof(LaunchAttribute));
  EXPECT_EQ(offsetof(CUlaunchAttribute, value), offsetof(LaunchAttribute, value));
  EXPECT_EQ(sizeof(CUlaunchConfig), sizeof(LaunchConfiguration));
  EXPECT_EQ(offsetof(CUlaunchConfig, blockDimX), offsetof(LaunchConfiguration, block));
  EXPECT_EQ(offsetof(CUlaunchConfig, sharedMemBytes), offsetof(LaunchConfiguration, pool_bytes));
  EXPECT_EQ(offsetof(CUlaunchConfig, hStream), offsetof(LaunchConfiguration, stream));
  EXPECT_EQ(offsetof(CUlaunchConfig, attrs), offsetof(LaunchConfiguration, attributes));
  EXPECT_EQ(offsetof(CUlaunchConfig, numAttrs), offsetof(LaunchConfiguration, attribute_count));
}

TEST(NvidiaHeaders, DescribeNvmlAsWeDo) {
  KG_NVML_CONSTANTS(CHECK_CONSTANT)
  KG_NVML_MACROS(CHECK_MACRO)
  KG_NVML_THROTTLES(CHECK_MACRO)
  EXPECT_EQ(sizeof(nvmlFieldValue_t), sizeof(NvmlField));
  EXPECT_EQ(offsetof(nvmlFieldValue_t, scopeId), offsetof(NvmlField, scope));
  EXPECT_EQ(offsetof(nvmlFieldValue_t, valueType), offsetof(NvmlField, type));
  EXPECT_EQ(offsetof(nvmlFieldValue_t, nvmlReturn), offsetof(NvmlField, status));
  EXPECT_EQ(offsetof(nvmlFieldValue_t, value), offsetof(NvmlField, value));
  EXPECT_EQ(sizeof(nvmlMemory_t), sizeof(NvmlMemory));
  EXPECT_EQ(offsetof(nvmlMemory_t, free), offsetof(NvmlMemory, free));
  EXPECT_EQ(sizeof(nvmlEventData_t), sizeof(NvmlEvent));
  EXPECT_EQ(offsetof(nvmlEventData_t, eventData), offsetof(NvmlEvent, xid));
}

TEST(NvidiaHeaders, DescribeImagesAsWeDo) {
  CHECK_CONSTANT(CUDA_ARRAY3D_SURFACE_LDST, KG_CUDA_ARRAY_IS_SURFACE)
  CHECK_CONSTANT(CU_TRSF_READ_AS_INTEGER, KG_CUDA_READ_AS_INTEGER)
  CHECK_CONSTANT(CU_TRSF_NORMALIZED_COORDINATES, KG_CUDA_NORMALIZED_COORDINATES)
  CHECK_CONSTANT(CU_TR_ADDRESS_MODE_WRAP, static_cast<int>(Sampling::Address::wrap))
  CHECK_CONSTANT(CU_TR_ADDRESS_MODE_CLAMP, static_cast<int>(Sampling::Address::clamp))
  CHECK_CONSTANT(CU_TR_ADDRESS_MODE_MIRROR, static_cast<int>(Sampling::Address::mirror))
  CHECK_CONSTANT(CU_TR_ADDRESS_MODE_BORDER, static_cast<int>(Sampling::Address::border))
  CHECK_CONSTANT(CU_TR_FILTER_MODE_LINEAR, static_cast<int>(Sampling::Filter::linear))
  CHECK_CONSTANT(sizeof(CUDA_ARRAY3D_DESCRIPTOR), sizeof(ArrayDescriptor))
  CHECK_CONSTANT(offsetof(CUDA_ARRAY3D_DESCRIPTOR, Flags), offsetof(ArrayDescriptor, flags))
  CHECK_CONSTANT(sizeof(CUDA_RESOURCE_DESC), sizeof(ResourceDescriptor))
  CHECK_CONSTANT(offsetof(CUDA_RESOURCE_DESC, res.array.hArray),
                 offsetof(ResourceDescriptor, resource))
  CHECK_CONSTANT(offsetof(CUDA_RESOURCE_DESC, res.linear.sizeInBytes),
                 offsetof(ResourceDescriptor, bytes))
  CHECK_CONSTANT(sizeof(CUDA_TEXTURE_DESC), sizeof(TextureDescriptor))
  CHECK_CONSTANT(offsetof(CUDA_TEXTURE_DESC, flags), offsetof(TextureDescriptor, flags))
  CHECK_CONSTANT(sizeof(CUDA_MEMCPY3D), sizeof(BoxCopy))
  CHECK_CONSTANT(offsetof(CUDA_MEMCPY3D, srcDevice), offsetof(BoxCopy, from.device))
  CHECK_CONSTANT(offsetof(CUDA_MEMCPY3D, dstPitch), offsetof(BoxCopy, to.pitch))
}

template <class Record>
constexpr bool has_our_times = offsetof(Record, kind) == offsetof(CuptiRecord, kind) &&
                               offsetof(Record, start) == offsetof(CuptiRecord, start) &&
                               offsetof(Record, end) == offsetof(CuptiRecord, end);

TEST(NvidiaHeaders, LayOutCuptisRecordsAsWeReadThem) {
  EXPECT_TRUE(has_our_times<CUpti_ActivityKernel9>);
  EXPECT_TRUE(has_our_times<CUpti_ActivityKernel10>);
  EXPECT_TRUE(has_our_times<CUpti_ActivityMemcpy5>);
  EXPECT_TRUE(has_our_times<CUpti_ActivityMemcpy6>);
  EXPECT_TRUE(has_our_times<CUpti_ActivityMemcpyPtoP4>);
  EXPECT_TRUE(has_our_times<CUpti_ActivityMemset4>);
  EXPECT_FALSE(has_our_times<CUpti_ActivityAPI>);
  EXPECT_EQ(offsetof(CUpti_ActivityKernel9, name), offsetof(CuptiRecord, name));
  EXPECT_EQ(offsetof(CUpti_ActivityKernel10, name), offsetof(CuptiRecord, name));
}

}  // namespace
}  // namespace kerngauge::device::cuda
#else
TEST(NvidiaHeaders, AreInstalled) {
  GTEST_SKIP() << "cuda.h, nvrtc.h, nvml.h or cupti.h is missing";
}
#endif
