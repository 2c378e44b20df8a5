// A spec's reference in Python, which runs in a process of its own. reference.py is that side.
#pragma once

#include "suites/kernel/configuration.hpp"
#include "system/spawn.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::suites::kernel {

/// Whatever goes wrong in the user's file throws InvalidArgument with the file and the line.
class PythonReference {
 public:
  /// Starts Python, and runs the file of the spec's reference, which may take up to `patience`.
  PythonReference(const Spec& spec, Seconds patience);

  /// The arguments and axes that the function takes.
  [[nodiscard]] const Names& parameters() const { return parameters_; }
  /// The modules that the file may import from its own folder.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  /// The answer for each output that has no other, by name. Floating-point ones are in f64.
  std::map<std::string, Values> answers(const Configuration& configuration,
                                        const ArraysByName& filled);

 private:
  /// Ends the process with its owner.
  struct Process : system::Child {
    explicit Process(system::Child child) : system::Child(child) {}
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();
  };

  void send(ConstByteSpan message) const;
  [[nodiscard]] Bytes receive() const;
  /// Throws if it tells of a fault.
  [[nodiscard]] std::string reply() const;

  Place place_;
  Process process_;
  Names parameters_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace kerngauge::suites::kernel
