// The processes of a fleet, as its commands see them. src/mpi implements it, so nothing else needs
// MPI.
#pragma once

#include <string>
#include <vector>

namespace kerngauge::cli {

/// Every rank makes the same calls of `meet`, `share` and `gather`, in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  /// Rank 0 leads: it alone prints, reads and writes.
  [[nodiscard]] virtual unsigned rank() const = 0;
  /// Among those of this machine.
  [[nodiscard]] virtual unsigned local_rank() const = 0;

  virtual void meet() = 0;
  /// Gives every rank the short texts of all, in order.
  virtual std::vector<std::string> share(const std::string& text) = 0;
  /// Gives the leader the texts of all, in order, and the others nothing.
  virtual std::vector<std::string> gather(const std::string& text) = 0;
  /// Ends them all, where this one cannot make the calls that the others wait for.
  virtual void abort() = 0;
};

}  // namespace kerngauge::cli
