# Builds for any x86-64 Linux from glibc 2.28 on. KERNGAUGE_TOOLS names a conda environment of
# conda.txt, and CMakeLists.txt here installs the remaining dependencies into its `built`.
set(tools $ENV{KERNGAUGE_TOOLS})
set(KERNGAUGE_PORTABLE ${tools}/built)
set(CMAKE_C_COMPILER ${tools}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${tools}/bin/x86_64-conda-linux-gnu-g++)

list(PREPEND CMAKE_PREFIX_PATH ${KERNGAUGE_PORTABLE} ${tools})
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "")
set(OPENSSL_USE_STATIC_LIBS ON)

# The C++ runtime, TBB and OpenSSL are linked in and not exported. A process may then hold other
# copies of them, as it does with torch or an OpenCL driver.
set(hidden_runtime "-static-libstdc++ -Wl,--exclude-libs,libstdc++.a:libtbb.a:libcrypto.a:libhwy.a")
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT ${hidden_runtime})
endforeach()
