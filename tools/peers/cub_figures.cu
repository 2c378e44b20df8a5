// Times CUB's sum and inclusive scan of 2^28 u32, the peers of group/reduce and group/scan.
//
//   nvcc -O3 -arch=native tools/peers/cub_figures.cu -o cub_figures && ./cub_figures
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <vector>

struct Scatter {
  __host__ __device__ unsigned operator()(unsigned i) const { return (i ^ i >> 15) * 0x9e3779b1; }
};

// `call(room, size)` is one of CUB's, which tells its size of scratch when `room` is null.
template <class Call>
double median_seconds(Call call) {
  size_t size = 0;
  call(nullptr, size);
  thrust::device_vector<char> room(size);
  std::vector<cudaEvent_t> events(102);
  for (cudaEvent_t& event : events) cudaEventCreate(&event);
  for (cudaEvent_t event : events) {
    call(room.data().get(), size);
    cudaEventRecord(event);
  }
  cudaDeviceSynchronize();
  std::vector<float> ms(events.size() - 1);
  for (size_t i = 0; i < ms.size(); ++i) cudaEventElapsedTime(&ms[i], events[i], events[i + 1]);
  std::sort(ms.begin(), ms.end());
  return ms[ms.size() / 2] / 1e3;
}

int main() {
  constexpr int count = 1 << 28;
  thrust::device_vector<unsigned> in(count), out(count), sum(1);
  thrust::tabulate(in.begin(), in.end(), Scatter());
  const double reduce = median_seconds([&](void* room, size_t& size) {
    cub::DeviceReduce::Sum(room, size, in.data().get(), sum.data().get(), count);
  });
  const double scan = median_seconds([&](void* room, size_t& size) {
    cub::DeviceScan::InclusiveSum(room, size, in.data().get(), out.data().get(), count);
  });
  unsigned expected = 0;
  for (unsigned i = 0; i < count; ++i) expected += Scatter()(i);
  if (sum[0] != expected || out[count - 1] != expected) return std::puts("a sum is wrong"), 1;
  std::printf("CUB %d.%d: reduce %.0f GB/s, scan %.0f GB/s\n", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
              4e-9 * count / reduce, 8e-9 * count / scan);
}
