// Only this file is compiled with the checkout's path, so ccache serves all others in any checkout.
#include "support/source_tree.hpp"

namespace kerngauge::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return SOURCE_DIR / relative;
}

}  // namespace kerngauge::test
