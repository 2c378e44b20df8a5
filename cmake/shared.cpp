// The shared library is the static one whole, but CMake wants a source for each target.
