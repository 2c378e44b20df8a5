// Khronos's C++ bindings as this backend uses them, and their errors as ours.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <kerngauge/error.hpp>
#include <vector>

#include "device/driver_start.hpp"

namespace kerngauge::device::opencl {

/// The devices of all platforms. A device's place here is the number in its id.
std::vector<cl::Device> all_devices();

auto translating_errors(auto action) {
  enter_driver(opencl_start, "OpenCL");
  try {
    return action();
  } catch (const cl::Error& error) {
    const auto message = fmt::format("{} failed with OpenCL error {}", error.what(), error.err());
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
        error.err() == CL_INVALID_BUFFER_SIZE) {
      throw OutOfMemory("the device has too little free memory: " + message);
    }
    throw DeviceError(message);
  }
}

}  // namespace kerngauge::device::opencl
