// Warnings, and the exceptions of kerngauge/_errors.py.
#pragma once

#include <string>
#include <vector>

#include "bindings.hpp"

namespace kerngauge::python {

inline void set_own_error(const char* name, const char* message) {
  PyErr_SetString(nb::module_::import_("kerngauge._errors").attr(name).ptr(), message);
}

inline void set_invalid_tag(const char* message, const std::vector<std::size_t>& indices) {
  const nb::object type = nb::module_::import_("kerngauge._errors").attr("InvalidTag");
  const nb::object raised = type(message);
  nb::list failed;
  for (const std::size_t index : indices) failed.append(index);
  raised.attr("failed") = failed;
  PyErr_SetObject(type.ptr(), raised.ptr());
}

/// Throws if the user has made warnings errors, so call it before anything is written.
inline void warn(const std::string& message) {
  if (PyErr_WarnEx(PyExc_UserWarning, message.c_str(), 1) != 0) throw nb::python_error();
}

}  // namespace kerngauge::python
