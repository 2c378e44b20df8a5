# CPack reads this once for each kind of package. Neither has kerngauge-mpi, which must be built
# against the MPI that will run it.
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checked benchmarks of compute kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Tells how fast, how accurate and how energy-hungry a kernel is on CUDA, OpenCL
and the CPU. Its AES, DES, hash and GF(2^n) kernels are also a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(parts program library)
if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND parts bundled)  # What apt brings with the other.
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
list(TRANSFORM parts REPLACE ".+" "${build};kerngauge;\\0;/" OUTPUT_VARIABLE CPACK_INSTALL_CMAKE_PROJECTS)
