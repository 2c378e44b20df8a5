// The class Blake3, and the function digest.
#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <kerngauge/blake3.hpp>
#include <mutex>

#include "devices.hpp"
#include "operand.hpp"
#include "system/text.hpp"

namespace kerngauge::python {
namespace {

/// Gives what `work` does with the data's bytes, as a span or as a buffer.
auto with_bytes_of(const Device& device, nb::handle data, const auto& work) {
  const Operand in(data, device, Access::read, "data");
  if (!in.on_gpu()) return without_gil([&] { return work(ConstByteSpan(in.host_bytes())); });
  const Buffer bytes = in.tensor().buffer(device);
  return on_default_stream(device, {&in}, [&] { return work(bytes); });
}

nb::bytes digest_of(const std::string& algorithm, nb::handle data, nb::object where) {
  if (where.is_none()) where = array_libraries().attr("gpu_of")(data);
  const Device device = device_named(where);
  keep_pipeline_of(device);
  const Bytes result = with_bytes_of(device, data, [&]<class Memory>(const Memory& message) {
    if constexpr (std::is_same_v<Memory, Buffer>) {
      return digest(algorithm, message);
    } else {
      return digest(algorithm, message, device);
    }
  });
  return nb::bytes(result.data(), result.size());
}

/// Python's threads may share one object, which a Blake3 by itself does not allow.
class SharedBlake3 {
 public:
  explicit SharedBlake3(Blake3 hash) : device_(hash.device()), hash_(std::move(hash)) {}

  [[nodiscard]] const Device& device() const { return device_; }
  void update(nb::handle data) {
    with_bytes_of(device_, data, [&](const auto& piece) {
      const std::scoped_lock lock(mutex_);
      hash_.update(piece);
    });
  }
  [[nodiscard]] Blake3 copy() {
    return without_gil([&] {
      const std::scoped_lock lock(mutex_);
      return hash_;
    });
  }

 private:
  Device device_;
  std::mutex mutex_;
  Blake3 hash_;
};

}  // namespace

void bind_digests(nb::module_& module) {
  module.def("digest", digest_of, "algorithm"_a, "data"_a, "device"_a = nb::none(),
             "The digest of one message, as bytes. Only 'blake3' uses the whole device.\n\n"
             "An array is read as its bytes in C order, by default on the GPU that holds it.");
  nb::class_<SharedBlake3>(module, "Blake3",
                           "BLAKE3 of data that comes in pieces, with the calls of hashlib.")
      .def(
          "__init__",
          [](SharedBlake3* self, nb::handle data, nb::object where) {
            if (where.is_none()) where = array_libraries().attr("gpu_of")(data);
            SharedBlake3 first{Blake3(device_named(where))};
            if (!data.is_none()) first.update(data);
            new (self) SharedBlake3(first.copy());
          },
          "data"_a = nb::none(), "device"_a = nb::none())
      .def_prop_ro(
          "device", [](const SharedBlake3& hash) { return hash.device().info().id; },
          "Its device's id.")
      .def_prop_ro(
          "name", [](const SharedBlake3&) { return "blake3"; }, "The name that `digest` takes.")
      .def_prop_ro(
          "digest_size", [](const SharedBlake3&) { return 32; }, "The bytes in a digest.")
      .def_prop_ro(
          "block_size", [](const SharedBlake3&) { return 64; }, "The bytes in a block.")
      .def("update", &SharedBlake3::update, "data"_a,
           "Take the next piece: bytes, or an array's bytes.")
      .def(
          "digest",
          [](SharedBlake3& hash) {
            const Bytes result = hash.copy().digest();
            return nb::bytes(result.data(), result.size());
          },
          "The 32 bytes for all the pieces so far. More pieces may follow.")
      .def(
          "hexdigest", [](SharedBlake3& hash) { return system::hex(hash.copy().digest()); },
          "The same as text, as b3sum prints it.")
      .def(
          "copy", [](SharedBlake3& hash) { return new SharedBlake3(hash.copy()); },
          "Another that goes on by itself from this point.");
}

}  // namespace kerngauge::python
