# Compiles each folder of a target as one unit, which instantiates the standard library's templates
# once and not for every file. So two files of a folder cannot use one name for different things.
# CMake's own unity files hold absolute paths, with which ccache would miss in any other checkout.
function(compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")  # Highway has each include itself again.
  set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
  set(units)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} unit)
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/units/${target}/${unit}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_of_${unit}}")
    target_sources(${target} PRIVATE ${file})
  endforeach()
  target_compile_options(${target} PRIVATE -iquote${PROJECT_SOURCE_DIR})
endfunction()
