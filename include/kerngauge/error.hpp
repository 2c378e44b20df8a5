// What the library throws. It never prints and never exits.
#pragma once

#include <stdexcept>

namespace kerngauge {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call is wrong on any device. Nothing has been written.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// A divisor is zero or, in a ring, has no inverse.
class DivisionByZero : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// The call is sound, but this device cannot do it.
class Unsupported : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

/// A driver or a kernel compiler failed. After a fault in a kernel, CUDA needs a new process.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace kerngauge
