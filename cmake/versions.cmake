# Stops, and names the dependency, if the first version that `pattern` finds in `file` is too old.
# It serves the dependencies that have no CMake package to tell their version.
function(require_version name least file pattern)
  file(STRINGS ${file} line REGEX ${pattern} LIMIT_COUNT 1)
  string(REGEX MATCH ${pattern} unused "${line}")
  if(NOT CMAKE_MATCH_1 VERSION_GREATER_EQUAL least)
    message(FATAL_ERROR "kerngauge needs ${name} ${least} or later, and ${file} is of "
                        "'${CMAKE_MATCH_1}'. `./dev build --portable` brings its own.")
  endif()
endfunction()
