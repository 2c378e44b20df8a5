find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# The domain keeps our types and exceptions apart from those of other modules on nanobind, such as
# JAX's, which have another C++ runtime.
nanobind_add_module(_core STABLE_ABI NB_DOMAIN kerngauge NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK ${sources})
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)
compile_by_folder(_core)
target_link_libraries(_core PRIVATE kerngauge_report kerngauge_measure)
target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(_core PRIVATE KERNGAUGE_VERSION="${PROJECT_VERSION}")
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^nanobind-")  # Its name follows the options above.
set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(${targets} PRIVATE -w)
add_custom_target(python DEPENDS _core kerngauge_program)

# A wheel's contents. Only `--component python` installs them.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY kerngauge DESTINATION . ${in_wheel} PATTERN __pycache__ EXCLUDE)
install(FILES pytest_kerngauge.py DESTINATION . ${in_wheel})
install(TARGETS _core DESTINATION kerngauge ${in_wheel})
install(TARGETS kerngauge_program DESTINATION kerngauge/bin ${in_wheel})
install_licences(kerngauge/licences ${in_wheel})
file(GLOB notice ${NB_DIR}-*.dist-info/licenses/LICENSE)
install(FILES ${notice} DESTINATION kerngauge/licences RENAME nanobind ${in_wheel})
install(FILES ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h  # Its only notice is at its top.
        DESTINATION kerngauge/licences OPTIONAL ${in_wheel})
