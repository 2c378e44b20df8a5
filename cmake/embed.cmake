# Makes the file FOLDER/PATH a constant in kerngauge::embedded, in the header PATH.hpp under
# DESTINATION. ops/aes/aes.cl becomes the KernelFile ops_aes_aes; any other kind, a string_view.
function(embed_file folder path destination)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${path})
  file(READ ${folder}/${path} text)
  string(REGEX REPLACE "\\.[a-z]+$" "" name ${path})
  string(MAKE_C_IDENTIFIER ${name} name)
  if(path MATCHES "\\.cl$")
    set(header [["device/program.hpp"]])
    set(start "device::KernelFile ${name}{\"${path}\", ")
  else()
    set(header <string_view>)
    set(start "std::string_view ${name}{")
  endif()
  file(CONFIGURE OUTPUT ${destination}/${path}.hpp @ONLY CONTENT [[
#pragma once
#include @header@
namespace kerngauge::embedded {
inline constexpr @start@R"embedded(@text@)embedded"};
}
]])
endfunction()

# Every file under FOLDER that matches one of the patterns after DESTINATION.
function(embed_files folder destination)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${ARGN})
  foreach(path IN LISTS paths)
    embed_file(${folder} ${path} ${destination})
  endforeach()
endfunction()
