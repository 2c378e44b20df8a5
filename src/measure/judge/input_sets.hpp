// Several sets of inputs with their answers, kept within a bounded share of memory.
#pragma once

#include <functional>
#include <kerngauge/error.hpp>

#include "measure/judge/stage.hpp"

namespace kerngauge::measure {

/// One input set on the host. Each list has one place for each operand.
struct Contents {
  std::vector<std::optional<Values>> filled;
  std::vector<std::optional<Values>> expected;
  /// What a filled output holds for a reference of another type.
  std::vector<std::optional<Values>> reference_filled;
};

/// The reference wrote where it must not, or left an output unwritten.
class ReferenceFault : public Error {
 public:
  using Error::Error;
};

/// Kernels that take the same inputs can use one after another, each after a call of `serve`.
class InputSets {
 public:
  struct Source {
    std::function<Contents(unsigned set)> contents;
    /// Launches the reference on the stage. It is empty if there is none.
    std::function<void()> launch_reference;
    /// False if the reference is the judged code, whose error excuses nothing.
    bool is_yardstick = true;
  };

  /// Throws OutOfMemory if even one set, kept on the host, leaves no room for the stage.
  InputSets(const Stream& stream, std::vector<Operand> operands, std::uint64_t seed);

  /// Starts on another kernel, whose reference may answer otherwise. That is run on the first set,
  /// and on the others only if its outputs there have changed.
  void serve(Source source);

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(places_.size()); }

  /// These make the set if it is not there, and throw ReferenceFault. See `Subject`.
  const Starts& starts(unsigned set) { return held(set).starts; }
  const Expectations& expectations(unsigned set) { return held(set).expectations; }
  bool renew_answers(unsigned set);

  /// Whether all that it keeps is as it was made. A wrong kernel may have written anywhere.
  [[nodiscard]] bool is_intact() const;

 private:
  struct Room {
    unsigned sets;
    bool on_device;
  };
  struct Set {
    Starts starts;
    Expectations expectations;
    std::vector<std::uint64_t> start_digests;
    std::uint64_t reference_digest = 0;
    /// The `turn_` in which the reference last ran on it; 0 if its answers are out of date.
    std::uint64_t answered_in = 0;
  };

  static Room room_for(const DeviceInfo& device, std::span<const Operand> operands);
  Set& held(unsigned set);
  [[nodiscard]] Set made(unsigned number);
  [[nodiscard]] Store kept(Values values) const;
  [[nodiscard]] Store copy_of(const Store& written) const;
  [[nodiscard]] std::vector<std::uint64_t> digests_of(const Starts& starts) const;
  void run_reference(Set& set);

  Room room_;
  Stage stage_;
  Source source_;
  std::uint64_t turn_ = 0;
  std::vector<std::optional<Store>> fixed_;  ///< The starts that all sets share.
  std::vector<std::optional<Set>> places_;
};

}  // namespace kerngauge::measure
