// Times CUB's sum of 2^26 floats, and checks each call against a sum in f64 on the host.
#include <cub/device/device_reduce.cuh>
#include <iostream>
#include <kerngauge/bench.hpp>
#include <numeric>

int main() {
  using Role = kerngauge::BenchArray::Role;
  constexpr int count = 1 << 26;
  std::size_t scratch_bytes = 0;
  float* none = nullptr;
  cub::DeviceReduce::Sum(nullptr, scratch_bytes, none, none, count);

  kerngauge::BenchCase sum;
  sum.name = "cub-sum";
  sum.arrays = {{"x", "f32", count},
                {"total", "f32", 1, Role::output},
                {"scratch", "u8", scratch_bytes, Role::scratch}};
  sum.call = [&](const kerngauge::BenchArguments& arrays, cudaStream_t stream) {
    cub::DeviceReduce::Sum(arrays.get<char>("scratch").data(), scratch_bytes,
                           arrays.get<float>("x").data(), arrays.get<float>("total").data(), count,
                           stream);
  };
  sum.exact = [](const kerngauge::BenchArguments& arrays) {
    const std::span<double> x = arrays.get<double>("x");
    arrays.get<double>("total")[0] = std::accumulate(x.begin(), x.end(), 0.0);
  };
  sum.work.bytes = sizeof(float) * count;

  const kerngauge::BenchResult result = kerngauge::bench(kerngauge::Device("cuda:0"), sum);
  std::cout << result.text << '\n';
  return result.ok ? 0 : 1;
}
