cmake_minimum_required(VERSION 3.25)
project(kerngauge VERSION 0.1.0 LANGUAGES CXX)

option(KERNGAUGE_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(KERNGAUGE_MPI "Build kerngauge-mpi too, if MPI is installed" ON)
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

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

include(cmake/embed.cmake)
include(cmake/folders.cmake)
embed_files(${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/embedded *.cl *.css *.html *.js)

# What the project's own code needs to include its private headers.
add_library(kerngauge_private INTERFACE)
target_include_directories(kerngauge_private INTERFACE src)
target_include_directories(kerngauge_private SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/embedded)
target_link_libraries(kerngauge_private INTERFACE Boost::headers fmt::fmt hwy::hwy)

# Reading these takes half the time of a build.
set(common_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                   <mutex> <optional> <span> <variant> <fmt/format.h> <fmt/ranges.h>)
# After a precompiled header, GCC 12 cannot build intrinsics without optimisation.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*_simd.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(KERNGAUGE_SANITIZE)
  # GCC's own intrinsics sum the lanes of an AVX-512 vector as signed, whatever they hold.
  set_source_files_properties(src/suites/math/calls_simd.cpp src/suites/memory/memory_simd.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=signed-integer-overflow)
endif()

# The library: devices and operations.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/system/*.cpp src/device/*.cpp src/ops/*.cpp)
add_library(kerngauge STATIC ${library_sources})
add_library(kerngauge::kerngauge ALIAS kerngauge)
target_include_directories(kerngauge PUBLIC include)
target_compile_features(kerngauge PUBLIC cxx_std_20)
target_precompile_headers(kerngauge PRIVATE ${common_headers})
compile_by_folder(kerngauge)
target_link_libraries(kerngauge PRIVATE kerngauge_private OpenCL::OpenCL OpenSSL::Crypto TBB::tbb
                                        Threads::Threads ${CMAKE_DL_LIBS})

if(NOT KERNGAUGE_PROGRAM)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(muparser 2.3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
# Only the program links NTL: it aborts on errors, and Debian's build brings in GPL code.
find_library(NTL_LIBRARY ntl REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
find_path(CHART_JS_DIR chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
embed_file(${CHART_JS_DIR} chart.min.js ${PROJECT_BINARY_DIR}/embedded)

# What is measured, how, and the record of it.
file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS src/results/*.cpp src/measure/*.cpp src/suites/*.cpp)
add_library(kerngauge_suites STATIC ${suite_sources})
target_include_directories(kerngauge_suites SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR})
target_precompile_headers(kerngauge_suites PRIVATE ${common_headers})
compile_by_folder(kerngauge_suites)
target_link_libraries(kerngauge_suites PUBLIC kerngauge kerngauge_private
                                       PRIVATE muparser::muparser tomlplusplus::tomlplusplus
                                               nlohmann_json::nlohmann_json OpenSSL::Crypto
                                               ${NTL_LIBRARY} ${MPFR_LIBRARY})
# Its functions are found by name, so the linker sees no need of it.
target_link_libraries(kerngauge_suites PRIVATE "-Wl,--push-state,--no-as-needed,${SLEEF_LIBRARY},--pop-state")

# The tool, less its main function, so that tests can build it around faulty benchmarks.
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS src/run/*.cpp src/report/*.cpp src/cli/*.cpp)
list(FILTER tool_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(kerngauge_tool STATIC ${tool_sources})
target_precompile_headers(kerngauge_tool PRIVATE ${common_headers})
compile_by_folder(kerngauge_tool)
# No figure depends on its speed, and this halves its build.
target_compile_options(kerngauge_tool PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(kerngauge_tool PRIVATE KERNGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(kerngauge_tool PUBLIC kerngauge_suites
                                     PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(kerngauge_program src/cli/main.cpp)
set_target_properties(kerngauge_program PROPERTIES OUTPUT_NAME kerngauge)
target_link_libraries(kerngauge_program PRIVATE kerngauge_tool)
add_custom_target(programs DEPENDS kerngauge_program)

if(KERNGAUGE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_FOUND)
  add_library(kerngauge_mpi STATIC src/mpi/world.cpp)
  target_link_libraries(kerngauge_mpi PUBLIC kerngauge_tool PRIVATE MPI::MPI_CXX)
  add_executable(kerngauge-mpi src/mpi/main.cpp)
  target_link_libraries(kerngauge-mpi PRIVATE kerngauge_mpi)
  add_dependencies(programs kerngauge-mpi)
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
