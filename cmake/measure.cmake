# Measuring, judging and reporting, which the program, `kerngauge::bench` and the Python module
# share. Beyond the library's dependencies they need only headers. A project that has kerngauge as a
# subdirectory may lack those, and then gets the library without `kerngauge::bench`.
if(KERNGAUGE_PROGRAM OR PROJECT_IS_TOP_LEVEL)
  set(need REQUIRED)
else()
  set(need)
endif()
find_package(nlohmann_json 3.9 QUIET ${need})
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h ${need})
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h ${need})
if(NOT (nlohmann_json_FOUND AND RANDOM123_INCLUDE_DIR AND RAPIDJSON_INCLUDE_DIR))
  message(STATUS "kerngauge::bench is left out: it needs nlohmann-json, Random123 and RapidJSON")
  return()
endif()

file(GLOB_RECURSE measure_sources CONFIGURE_DEPENDS src/results/*.cpp src/measure/*.cpp)
add_library(kerngauge_measure STATIC ${measure_sources})
target_include_directories(kerngauge_measure SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR})
target_precompile_headers(kerngauge_measure PRIVATE ${common_headers})
compile_by_folder(kerngauge_measure)
target_compile_definitions(kerngauge_measure PRIVATE KERNGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(kerngauge_measure PUBLIC kerngauge kerngauge_private
                                        PRIVATE nlohmann_json::nlohmann_json)

# The page embeds Chart.js, so it belongs to the program.
file(GLOB_RECURSE report_sources CONFIGURE_DEPENDS src/report/*.cpp src/bench/*.cpp)
list(FILTER report_sources EXCLUDE REGEX "/src/report/page/")
add_library(kerngauge_report STATIC ${report_sources})
target_precompile_headers(kerngauge_report PRIVATE ${common_headers})
compile_by_folder(kerngauge_report)
# No figure depends on its speed, and this halves its build.
target_compile_options(kerngauge_report PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(kerngauge_report PRIVATE kerngauge_measure nlohmann_json::nlohmann_json)

target_link_libraries(kerngauge_public INTERFACE kerngauge_report)
