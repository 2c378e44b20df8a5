cmake_minimum_required(VERSION 3.25)
project(kerngauge VERSION 0.1.0 LANGUAGES CXX)

option(KERNGAUGE_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(KERNGAUGE_MPI "Build kerngauge-mpi too, if MPI is installed" ON)
option(KERNGAUGE_PYTHON "Build the Python package; pip sets this" OFF)
option(KERNGAUGE_TESTS "Build the tests and the tools" ${PROJECT_IS_TOP_LEVEL})
option(KERNGAUGE_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib")  # Where `./dev bundle` puts the libraries.
add_link_options(LINKER:--disable-new-dtags)  # So that the path serves the libraries' own needs too.

# Designated initialisers leave fields to their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(KERNGAUGE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "kerngauge needs GCC 11 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "`./dev build --portable` brings its own.")
endif()
find_package(Boost 1.74 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(OpenCL REQUIRED)
find_path(OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)  # Before 2.0.13 it was cl2.hpp.
find_package(OpenSSL 3 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)

include(cmake/embed.cmake)
include(cmake/folders.cmake)
embed_files(${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/embedded *.cl *.css *.html *.js *.py)

# What the project's own code needs to include its private headers.
add_library(kerngauge_private INTERFACE)
target_include_directories(kerngauge_private INTERFACE src)
target_include_directories(kerngauge_private SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/embedded)
target_link_libraries(kerngauge_private INTERFACE Boost::headers hwy::hwy
                      $<IF:$<BOOL:${KERNGAUGE_PORTABLE}>,fmt::fmt-header-only,fmt::fmt>)
if(KERNGAUGE_PORTABLE)  # portable/toolchain.cmake sets this.
  target_compile_definitions(kerngauge_private INTERFACE KERNGAUGE_OWN_OPENSSL)
endif()

# Reading these takes half the time of a build.
set(common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                   <mutex> <optional> <span> <variant> <fmt/format.h> <fmt/ranges.h>)
# After a precompiled header, GCC 12 cannot build intrinsics without optimisation.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*_simd.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Where a tight loop lies in a cache line moves its rate by up to a tenth, so every build puts it alike.
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_FLAGS -falign-functions=64)
if(KERNGAUGE_SANITIZE)
  # GCC's own intrinsics sum the lanes of an AVX-512 vector as signed, whatever they hold.
  set_source_files_properties(src/suites/math/calls_simd.cpp src/suites/memory/memory_simd.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=signed-integer-overflow)
endif()

# The library: devices and operations.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/system/*.cpp src/device/*.cpp src/ops/*.cpp)
add_library(kerngauge STATIC ${library_sources})
target_include_directories(kerngauge PUBLIC include)
target_compile_features(kerngauge PUBLIC cxx_std_20)
target_precompile_headers(kerngauge PRIVATE ${common_headers})
compile_by_folder(kerngauge)
target_link_libraries(kerngauge PRIVATE kerngauge_private OpenCL::OpenCL OpenSSL::Crypto TBB::tbb
                                        Threads::Threads ${CMAKE_DL_LIBS})

add_library(kerngauge_public INTERFACE)
add_library(kerngauge::kerngauge ALIAS kerngauge_public)
target_link_libraries(kerngauge_public INTERFACE kerngauge)
include(cmake/measure.cmake)

if(KERNGAUGE_PROGRAM)
  include(cmake/program.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(NOT KERNGAUGE_PROGRAM)
  return()
endif()
if(KERNGAUGE_PYTHON)
  add_subdirectory(python)
endif()

if(KERNGAUGE_TESTS)
  add_executable(circuit_search tools/circuits/main.cpp)
  target_link_libraries(circuit_search PRIVATE kerngauge_private)
  add_executable(modulus_search tools/moduli/main.cpp)
  target_link_libraries(modulus_search PRIVATE kerngauge kerngauge_private)
  add_executable(fleet_results tools/fleet/main.cpp)
  target_link_libraries(fleet_results PRIVATE kerngauge_tool)
  foreach(example gf2n library)
    add_executable(example_${example} examples/${example}.cpp)
    target_link_libraries(example_${example} PRIVATE kerngauge::kerngauge)
  endforeach()
  enable_testing()
  add_subdirectory(tests)
endif()
