// The module, and the library's errors as Python's own.
#include <kerngauge/error.hpp>
#include <kerngauge/gcm.hpp>

#include "bindings.hpp"
#include "device/cuda/toolkit.hpp"
#include "errors.hpp"
#include "gil.hpp"

namespace kerngauge::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InvalidTag& error) {
    set_invalid_tag(error.what(), error.failed());
  } catch (const SingularMatrix& error) {
    set_own_error("SingularMatrix", error.what());
  } catch (const DivisionByZero& error) {
    PyErr_SetString(PyExc_ZeroDivisionError, error.what());
  } catch (const InvalidArgument& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const OutOfMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  } catch (const Unsupported& error) {
    PyErr_SetString(PyExc_NotImplementedError, error.what());
  }
}

void bind_all(nb::module_& module) {
  nb::set_leak_warnings(false);  // A daemon thread or another library may hold objects at exit.
  nb::register_exception_translator(translate);
  module.attr("__version__") = KERNGAUGE_VERSION;
  module.def("_also_search_for_nvrtc",
             [](const nb::bytes& folders) { device::cuda::also_search(folders.c_str()); });
  nb::module_::import_("os").attr("register_at_fork")(
      "before"_a = nb::cpp_function(LibraryCall::before_fork),
      "after_in_parent"_a = nb::cpp_function([] { LibraryCall::after_fork(false); }),
      "after_in_child"_a = nb::cpp_function([] { LibraryCall::after_fork(true); }));
  Py_AtExit(LibraryCall::before_exit);
  bind_devices(module);
  bind_ciphers(module);
  bind_hashes(module);
  bind_gcm(module);
  bind_digests(module);
  bind_codes(module);
  bind_extractors(module);
  bind_array(module);
  bind_field(module);
  bind_bench(module);
}

}  // namespace
}  // namespace kerngauge::python

NB_MODULE(_core, module) { kerngauge::python::bind_all(module); }
