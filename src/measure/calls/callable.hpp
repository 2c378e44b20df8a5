// A function that the host calls, with its reference and its inputs. Python and C++ each have one.
#pragma once

#include <kerngauge/error.hpp>

#include "measure/calls/view.hpp"
#include "measure/judge/operand.hpp"
#include "system/stopwatch.hpp"

namespace kerngauge::measure {

/// One of the arrays that a call is given.
struct CallArgument {
  std::string name;
  Layout layout;
  bool is_written = false;  ///< Otherwise a call that changes it is wrong.
  bool is_filled = true;    ///< Otherwise it is poisoned before each call.
  bool is_fixed = false;    ///< It has the values of set 0 in every set.
};

/// Which function is called. `exact` is the reference, on floating-point arguments in f64.
enum class Callee : std::uint8_t { function, reference, exact };

/// What a call gave, or why that is nothing that can be read.
struct Outcome {
  std::vector<View> outputs;
  std::optional<std::string> refusal;
};

/// The reference failed in f64. It may still work in the inputs' own types.
class NoExactAnswer : public Error {
 public:
  using Error::Error;
};

class Callable {
 public:
  struct Traits {
    std::vector<CallArgument> arguments;
    bool has_exact = false;      ///< `Callee::exact` may be called.
    bool has_reference = false;  ///< So may `Callee::reference`.
    bool is_own_reference = false;
    /// `inputs` always gives the same values, and kerngauge is to vary them.
    bool needs_varying = false;
  };

  virtual ~Callable() = default;

  [[nodiscard]] virtual const Traits& traits() const = 0;
  /// The span of each argument that is filled. They are valid until the next call of `ready`.
  virtual std::vector<std::optional<Store>> inputs(unsigned set) = 0;
  /// Prepares a call on these spans, one for each argument, in place of the last.
  virtual void ready(Callee callee, unsigned set, std::span<const Store> spans) = 0;
  /// Makes that call, and gives the time until it returned. It may be repeated.
  virtual Seconds call() = 0;
  /// Of the last call. It does not wait for the device.
  virtual Outcome outcome() = 0;

  /// Lets go of the last call's arguments and outcome.
  virtual void forget() = 0;
  /// Has the callable's libraries give back the device memory that they keep for later.
  virtual void release_cached_memory() {}
};

}  // namespace kerngauge::measure
