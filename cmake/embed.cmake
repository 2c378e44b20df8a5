# Makes each kernel file under FOLDER a constant: FOLDER/ops/aes/aes.cl becomes
# kerngauge::embedded::ops_aes_aes, in the header "ops/aes/aes.cl.hpp" under DESTINATION.
function(embed_kernels folder destination)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cl)
  foreach(path IN LISTS paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${path})
    file(READ ${folder}/${path} text)
    string(REGEX REPLACE "\\.cl$" "" name ${path})
    string(MAKE_C_IDENTIFIER ${name} name)
    file(CONFIGURE OUTPUT ${destination}/${path}.hpp @ONLY CONTENT [[
#pragma once
#include "device/program.hpp"
namespace kerngauge::embedded {
inline constexpr device::KernelFile @name@{"@path@", R"kernel(@text@)kernel"};
}
]])
  endforeach()
endfunction()
