// Running a test on every device that is present.
#pragma once

#include <gmock/gmock.h>

#include <kerngauge/kerngauge.hpp>
#include <optional>
#include <string>
#include <vector>

#include "device/cpu/isa.hpp"

namespace kerngauge::test {

std::vector<std::string> all_devices();
/// Those that run kernel text.
std::vector<std::string> kernel_devices();
/// `cpu` under each instruction set of this machine, as in "cpu/avx2"; the best is last.
std::vector<std::string> cpu_targets();
/// Those, and the devices that run kernel text.
std::vector<std::string> all_targets();
/// An OpenCL device that is no GPU, where a kernel may crash or hang on purpose; else empty.
std::string expendable_device();

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// Whether `./dev test --full` asks for the slow matrices whole.
bool full_run();

/// All of them in a full run, else a seeded choice of `count`.
std::vector<std::size_t> subset_of(std::size_t size, std::size_t count);

Bytes random_bytes(std::size_t size, std::uint64_t seed = 1);

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  OnDevice();
  static Device device() { return Device(GetParam().substr(0, GetParam().find('/'))); }

 private:
  std::optional<device::cpu::Restriction> restriction_;
};

std::string device_label(const testing::TestParamInfo<std::string>& info);

template <class Exception>
auto throws(const std::string& words) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(words));
}

}  // namespace kerngauge::test

#define TEST_ON(ids, Suite)                             \
  class Suite : public ::kerngauge::test::OnDevice {};  \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite); \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(ids), ::kerngauge::test::device_label)
