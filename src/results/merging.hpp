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

/// The rows of callables as one document; there must be at least one. Two functions may well have
/// one name, so a row that repeats an earlier one's case gets the param `nth`, from 2 up.
Document gathered(std::vector<Document> documents);

}  // namespace kerngauge::results
