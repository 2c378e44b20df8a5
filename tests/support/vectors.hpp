// Where the published test vectors lie.
#pragma once

#include <filesystem>

#include "support/devices.hpp"
#include "support/source_tree.hpp"

namespace kerngauge::test {

inline std::filesystem::path vectors_folder() {
  const char* named = std::getenv("KERNGAUGE_VECTORS");
  return named != nullptr ? named : source_path("../shared/vectors");
}

class WithVectors : public OnDevice {
  void SetUp() override {
    if (!exists(vectors_folder())) GTEST_SKIP() << "there are no vectors in " << vectors_folder();
  }
};

}  // namespace kerngauge::test
