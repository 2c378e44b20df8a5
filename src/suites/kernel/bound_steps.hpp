// The launches of a kernel or of its reference, bound to the arrays of a stage.
#pragma once

#include "device/backend.hpp"
#include "measure/judge/stage.hpp"
#include "suites/kernel/configuration.hpp"

namespace kerngauge::suites::kernel {

/// The judge knows only the stage's arrays. Variables and images lie elsewhere, so they mirror
/// those arrays: they are loaded before the launches, and copied back after them.
class BoundSteps {
 public:
  /// The signatures must have been checked. The configuration and the stage must outlive it.
  BoundSteps(const Configuration& configuration, std::span<const Launch> launches,
             const measure::Stage& stage);

  void load();
  /// Loads only the mirrors that a launch may have changed.
  void reload();
  /// Launches the steps from `first` up to `end`, by default all.
  void launch(std::size_t first = 0, std::size_t end = SIZE_MAX);
  void copy_back();

 private:
  struct MirroringVariable {
    Buffer original;
    device::Region variable;
    const Array* array;  ///< Null for a value, which is not copied back.
  };
  struct MirroringImage {
    std::unique_ptr<device::Image> image;
    bool is_input;
  };

  [[nodiscard]] measure::Store array_of(std::size_t argument) const;
  [[nodiscard]] Bytes value_of(std::size_t argument) const;
  device::Image& image_of(std::size_t argument);
  device::OwnArguments arguments_of(const Step& step, const device::Interface& interface);
  void mirror_variables(const device::Interface& interface);
  void load_mirrors(bool with_inputs);

  const Configuration& configuration_;
  const Spec& spec_;
  const measure::Stage& stage_;
  device::Backend& backend_;
  bool of_reference_;
  std::map<std::uintptr_t, MirroringVariable> variables_;  ///< By their addresses.
  std::map<std::size_t, MirroringImage> images_;           ///< By their arguments.
  std::set<std::size_t> as_pointers_;
  std::vector<std::unique_ptr<device::Binding>> bindings_;
};

}  // namespace kerngauge::suites::kernel
