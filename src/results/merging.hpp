// Several documents as one.
#pragma once

#include "results/results.hpp"

namespace kerngauge::results {

struct Part {
  std::string label;  ///< A file's name, or a rank.
  Document document;
};

/// The rows of one device come together, unless two parts have the same case of it or describe it
/// differently. Then each part's label follows the host's name, so that no row is lost or confused
/// with another. The other fields are the first part's; only a lone part keeps its `tuning`.
Document merged(std::vector<Part> parts);

}  // namespace kerngauge::results
