// What a run found, as plain values in SI base units. docs/results.md describes each field.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/params.hpp"

namespace kerngauge::results {

inline constexpr int schema_version = 1;

enum class Status : std::uint8_t { ok, wrong, error, unsupported, unchecked };
inline constexpr std::array statuses{Status::ok, Status::unchecked, Status::wrong, Status::error,
                                     Status::unsupported};

struct Mismatch {
  std::int64_t index = 0;
  std::string input;
  std::string expected;
  std::string got;
  std::vector<std::uint64_t> at;         ///< The index along each side, in an array of several.
  std::optional<unsigned> sm;            ///< In a soak, the SM that computed it.
  std::optional<std::uint64_t> address;  ///< In a soak, its address in the process that ran it.
};

/// Why a check could not have failed.
enum class Flaw : std::uint8_t { zeros_pass, idling_passes, no_numbers, own_reference };
inline constexpr std::array flaws{Flaw::zeros_pass, Flaw::idling_passes, Flaw::no_numbers,
                                  Flaw::own_reference};

/// Enough of an output's answer to tell whether two rows were held against the same one.
struct AnswerMark {
  std::string output;
  std::uint64_t count = 0;
  std::string digest;         ///< Of its bits.
  std::vector<double> means;  ///< Of its values, each under another fixed choice of signs.
  double slack = 0;           ///< How far rounding within the tolerance can move a mean.
};

struct Check {
  static constexpr std::size_t most_mismatches = 5;

  std::string reference;
  std::uint64_t checked = 0;
  std::uint64_t total = 0;
  std::uint64_t wrong = 0;
  std::uint64_t stray_bytes = 0;  ///< Changed in the guard zones around the output.
  std::vector<Mismatch> mismatches;
  std::optional<std::string> scope;       ///< Set where the check proves less than it seems to.
  std::optional<std::uint64_t> distinct;  ///< Set where the inputs repeat after this many items.
  /// How many launches were checked, and on how many different inputs.
  std::optional<std::uint64_t> launches, input_sets;
  std::optional<Flaw> flaw;
  bool remembers = false;  ///< It was right, but only as fast as this on inputs that it had seen.
  std::vector<AnswerMark> answers;

  [[nodiscard]] bool is_clean() const { return wrong + stray_bytes == 0; }
};

/// One launch of a job that has several, timed alone.
struct StepTime {
  std::string kernel;
  double median = 0;
  std::optional<double> low;
  std::optional<double> high;
};

struct Time {
  double median = 0;
  std::optional<double> low;
  std::optional<double> high;
  std::string clock;
  std::vector<double> samples;
  /// The median wall time of a callable's call that is waited for.
  std::optional<double> host;
  /// How many kernels and copies a call made, where they were traced; and the median time from the
  /// first start to the last end, before the gaps between them were narrowed.
  std::optional<std::uint64_t> pieces;
  std::optional<double> span;
  bool is_profile = false;  ///< It is of one launch with no warm-up, made for a profiler.
  std::vector<StepTime> steps;
};

/// A part of a device whose peak a run can measure.
enum class Resource : std::uint8_t {
  memory,
  l1,
  l2,
  l3,
  shared,
  f16,
  f32,
  f64,
  i32_add,
  i32_multiply
};
inline constexpr std::array resources{
    Resource::memory, Resource::l1,  Resource::l2,  Resource::l3,      Resource::shared,
    Resource::f16,    Resource::f32, Resource::f64, Resource::i32_add, Resource::i32_multiply};

/// How much a row takes from a resource: bytes of a memory, or results of an arithmetic unit.
struct Draw {
  Resource resource = Resource::memory;
  double per_s = 0;
};

/// The best that the same run measured of a resource. It is no limit, and nothing is judged by it.
struct Peak {
  double value = 0;  ///< The rate that the row would have at that peak, in its own unit.
  Resource resource = Resource::memory;
  std::string benchmark;  ///< With `params`, it names the row that set the peak.
  Params params;
  bool is_own = false;  ///< The row itself set the peak.
};

struct Rate {
  double value = 0;
  std::string unit;
  std::optional<double> limit;
  std::optional<std::string> limit_basis;
  bool is_latency = false;  ///< Each operation waits for the last, so its time is what is shown.
  std::optional<double> memory_bytes_per_s;  ///< Of device memory, read plus written.
  std::optional<double> memory_share;        ///< Of the most that this run's memory rows moved.
  /// A user's kernel's place on the roofline: its operations for each byte, and the most operations
  /// a second that the device has for its type.
  std::optional<double> intensity, arithmetic_limit;
  bool limit_is_doubtful = false;  ///< A sound device of this model may be far under the limit.
  std::vector<Draw> draws;
  std::optional<Peak> peak;      ///< Only where there is no `limit`.
  std::optional<double> cycles;  ///< A GPU's latency, in cycles of its clock.
};

/// Another way to do a row's work, in its unit.
struct Comparison {
  /// Names that the table has columns for.
  static constexpr const char* loop_alone = "loop alone";
  static constexpr const char* precise = "precise";

  std::string name;
  double rate = 0;
  bool noisy = false;
};

struct Baseline {
  std::string name;
  double one_thread = 0;
  double all_threads = 0;
  unsigned threads = 0;
  double one_thread_share = 0;  ///< How much of the row's work was timed.
  double all_threads_share = 0;
  std::vector<Comparison> slower;  ///< Other libraries that were timed, on one thread.
};

struct Kernel {
  std::string name;
  unsigned block = 0;
  unsigned grid = 0;
  double compile_time = 0;
  bool cached = false;
  std::optional<unsigned> registers;
  std::optional<std::uint64_t> shared_bytes;
  std::optional<std::uint64_t> private_bytes;
  std::optional<double> occupancy;
  std::optional<std::string> compiler;  ///< Of a user's CUDA kernel.
};

struct Transfers {
  double upload_time = 0;
  double download_time = 0;
  bool shown = false;  ///< In the table too, beside the kernel's time.
};

/// How a math function treats one kind of special argument.
struct Special {
  std::string kind;
  std::uint64_t inputs = 0;
  std::uint64_t differ = 0;
  std::optional<Mismatch> example;
};

/// The error of a math function, whose arguments are in hexadecimal floating point. A user's kernel
/// has only `inputs`, `max_ulp`, `max_absolute`, `lost` and the bits.
struct Accuracy {
  std::string range;
  std::uint64_t inputs = 0;
  bool exhaustive = false;
  std::optional<double> max_ulp;
  std::vector<std::string> at;
  std::optional<double> mean_ulp;
  std::optional<double> max_absolute;
  std::vector<std::string> absolute_at;
  std::optional<double> correctly_rounded;  ///< A share.
  std::optional<double> bound;              ///< In the unit of `max_ulp`, at its input.
  std::optional<std::string> rule;          ///< The documented bound, in words.
  std::uint64_t over_bound = 0;
  std::uint64_t unbounded = 0;
  std::uint64_t flushed = 0;
  std::uint64_t lost = 0;  ///< NaN or infinite in place of a number, or the reverse.
  int first_binade = 0;
  std::vector<std::optional<double>> by_binade;
  std::vector<Special> specials;
  double time = 0;
  /// -log2(rms error / rms of the answer) for the worst output; and the same for its reference.
  std::optional<double> bits, reference_bits;
};

/// A value with its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct PowerSample {
  double time = 0;              ///< Since the load began.
  std::optional<double> watts;  ///< The mean since the last sample.
  std::optional<double> instant_watts;
  std::optional<double> celsius;
  std::optional<double> clock_hz;
};

/// An energy is one window, and two of those agree to about this share.
inline constexpr double energy_noise = 0.03;

/// Of one window under unbroken load. Energies are joules for each unit of the row's rate.
struct Energy {
  double watts = 0;
  double idle_watts = 0;
  double per_unit = 0;
  double over_idle = 0;
  double rate = 0;
  double start = 0;  ///< In the trace's time.
  double time = 0;
  bool steady = false;
  std::string sensor;
  std::optional<double> period;
  std::optional<double> instant_watts;
  std::optional<double> power_cap;
  std::optional<double> celsius;
  std::optional<double> clock_hz;
  std::optional<double> memory_clock_hz;
  std::vector<std::string> throttles;
  std::optional<unsigned> other_processes;
  std::optional<Estimate> marginal;
  std::optional<Estimate> base_watts, base_by_occupancy, base_by_blocks;
  /// What `per_unit` should be, from base power and the marginal costs of the work's parts.
  std::optional<double> predicted;
  std::vector<PowerSample> trace;
};

/// What kind of benchmark a row is of. Code that treats some rows differently asks for these, and
/// not for a benchmark's name.
enum class Trait : std::uint8_t {
  link,         ///< A transfer or a launch, which the host's other users can slow.
  soak,         ///< A long load in which every launch is checked.
  tensor,       ///< It runs on tensor cores, which draw more power than most GPUs may.
  streaming,    ///< Device memory alone bounds it, if its `bytes` are many.
  math,         ///< A math function with its error.
  own,          ///< A user's kernel or function.
  slower_path,  ///< It stays far under its limit, which takes other instructions.
};
inline constexpr std::array all_traits{Trait::link,       Trait::soak, Trait::tensor,
                                       Trait::streaming,  Trait::math, Trait::own,
                                       Trait::slower_path};

/// The throttle that a sound GPU is expected to meet.
inline constexpr const char* power_cap_throttle = "the power cap";

struct Row {
  std::string benchmark;
  std::string host;
  std::string device;
  Params params;
  std::vector<std::string> defaults;  ///< The params that nobody chose.
  Status status = Status::error;
  std::optional<std::string> message;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;  ///< What was computed, where the params do not tell it all.
  std::optional<Check> check;
  std::optional<Time> time;
  std::optional<Rate> rate;
  std::optional<Baseline> baseline;
  std::optional<Kernel> kernel;
  std::optional<Transfers> transfers;
  std::vector<Comparison> comparisons;
  std::optional<Accuracy> accuracy;
  std::optional<Energy> energy;
  std::vector<std::string> instructions;  ///< What the timed code ran on, where that is the CPU.
  /// Of an error that harmed nothing: "compile", "call" for an exception of a user's function, or
  /// "spec" where a user's spec, inputs or reference are at fault.
  std::optional<std::string> stage;
  /// Of a callable: its reference's median time, and that over the row's own.
  std::optional<double> reference_time;
  std::optional<Estimate> speedup;
  std::vector<Trait> traits;
  std::vector<std::string> throttles;  ///< What slowed the device while the row was sampled.
  std::optional<Resource> probes;  ///< The resource whose peak the benchmark is made to measure.

  [[nodiscard]] bool is(Trait trait) const { return std::ranges::count(traits, trait) != 0; }
};

enum class Verdict : std::uint8_t { pass, warn, fail };
inline constexpr std::array verdicts{Verdict::pass, Verdict::warn, Verdict::fail};

struct Throttle {
  std::string cause;
  double share = 0;                               ///< Of the readings under the soak.
  std::optional<double> celsius, memory_celsius;  ///< The highest of those readings.
};

/// An error event of NVIDIA's driver.
struct Xid {
  unsigned code = 0;
  std::uint64_t count = 0;
};

/// What a device's sensors told during a check.
struct Vitals {
  std::optional<std::uint64_t> corrected_errors, uncorrected_errors;  ///< ECC's, during the check.
  std::optional<std::uint64_t> earlier_uncorrected_errors;            ///< Since the driver loaded.
  std::optional<bool> remapping_pending, remapping_failed;
  std::vector<Throttle> throttles;
  std::optional<unsigned> other_processes;
  std::optional<unsigned> pcie_lanes, pcie_most_lanes, pcie_generation, pcie_most_generation;
  std::optional<double> power_cap, default_power_cap, most_watts, most_celsius;
  std::vector<PowerSample> trace;
  std::optional<double> time;  ///< How long the check took.
  std::optional<double> most_memory_celsius, celsius_limit, memory_celsius_limit;
  std::optional<std::vector<Xid>> xids;
  std::optional<std::uint64_t> pcie_replays, nvlink_errors;  ///< During the check.
  std::optional<unsigned> nvlinks, active_nvlinks;
  std::optional<std::uint64_t> retired_pages;
  std::optional<bool> retirement_pending, needs_reset, needs_reboot;
};

/// What an operator should do about a finding, from the mildest to the gravest.
enum class Action : std::uint8_t { recheck, configure, inspect, reset, reboot, replace };
inline constexpr std::array actions{Action::recheck, Action::configure, Action::inspect,
                                    Action::reset,   Action::reboot,    Action::replace};

struct Finding {
  Verdict verdict = Verdict::warn;
  std::string kind;
  std::string text;
  std::optional<Action> action;
  std::optional<std::string> advice;  ///< The action, as a sentence.
};

struct Health {
  Verdict verdict = Verdict::pass;
  std::vector<Finding> findings;
  Vitals vitals;
};

struct Device {
  std::string id;
  std::string name;
  std::string host;
  std::string driver;
  std::optional<std::string> compiler;
  std::optional<std::string> uuid;
  std::optional<unsigned> compute_units;
  std::optional<double> clock_hz;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<double> memory_bytes_per_s;
  std::optional<bool> is_gpu;
  /// Set where this many of the run's devices, itself included, are the same hardware.
  std::optional<unsigned> sharers;
  std::optional<Health> health;
  /// The host's own name, where merging has put a label after it in `host`.
  std::optional<std::string> machine;
  /// Of an AMD GPU. The first release gave this as its `name`.
  std::optional<std::string> instruction_set;
};

/// A row that is far slower than the same row on like devices.
struct Outlier {
  std::string host;
  std::string device;
  std::string benchmark;
  Params params;
  std::vector<std::string> defaults;
  double rate = 0;
  double typical = 0;
  std::string unit;
  unsigned devices = 0;  ///< That have the row, this one included.
  Verdict verdict = Verdict::warn;
};

/// A configuration, and what one launch of it takes.
struct Placing {
  Params params;
  double time = 0;
  std::optional<double> energy;
  std::optional<double> bits, max_ulp, max_absolute;
};

/// Among the configurations that do one job on one device.
struct Ranking {
  std::string device;
  Placing best;
  std::vector<Placing> within_noise;
  std::vector<Placing> front;  ///< Of time and energy.
};

/// A sweep of a user's kernel.
struct Tuning {
  std::string spec;
  std::string fingerprint;
  std::string objective;
  std::uint64_t configurations = 0;       ///< That pass `where`, tried or not.
  std::vector<std::string> problem_axes;  ///< Rows that differ on these are not rivals.
  std::vector<Ranking> rankings;
};

struct Document {
  int schema = schema_version;
  std::string version;
  std::vector<std::string> command;
  std::uint64_t seed = 0;
  std::string started;
  bool complete = false;
  std::vector<Device> devices;
  std::vector<Row> results;
  std::optional<Tuning> tuning;
  std::vector<Outlier> outliers;
  bool has_mixed_seeds = false;  ///< It was merged from runs under different seeds.
};

/// Whether it has a time and a rate that may be shown.
inline bool is_measured(const Row& row) {
  return (row.status == Status::ok || row.status == Status::unchecked) && row.time && row.rate;
}

/// What one launch of a measured row does, in the units that its rate counts.
inline double work_of(const Row& row) { return row.rate->value * row.time->median; }

/// An `unchecked` row has figures only if the user has said that this is all right.
inline bool has_failed(const Row& row) {
  return row.status == Status::wrong || row.status == Status::error ||
         (row.status == Status::unchecked && !is_measured(row));
}

/// Such a figure is never a headline.
inline bool is_over_limit(const Row& row) {
  return row.rate && row.rate->limit && row.rate->value > *row.rate->limit;
}

constexpr const char* name_of(Verdict verdict) {
  return verdict == Verdict::pass ? "PASS" : verdict == Verdict::warn ? "WARN" : "FAIL";
}

constexpr const char* name_of(Flaw flaw) {
  constexpr std::array names{"zeros-pass", "idling-passes", "no-numbers", "own-reference"};
  return names[static_cast<std::size_t>(flaw)];
}

constexpr const char* name_of(Trait trait) {
  constexpr std::array names{"link", "soak", "tensor", "streaming", "math", "own", "slower-path"};
  return names[static_cast<std::size_t>(trait)];
}

constexpr const char* name_of(Resource resource) {
  constexpr std::array names{"memory", "l1",  "l2",  "l3",      "shared",
                             "f16",    "f32", "f64", "i32-add", "i32-multiply"};
  return names[static_cast<std::size_t>(resource)];
}

constexpr const char* name_of(Action action) {
  constexpr std::array names{"recheck", "configure", "inspect", "reset", "reboot", "replace"};
  return names[static_cast<std::size_t>(action)];
}

constexpr const char* name_of(Status status) {
  if (status == Status::ok) return "ok";
  if (status == Status::wrong) return "wrong";
  if (status == Status::unchecked) return "unchecked";
  return status == Status::error ? "error" : "unsupported";
}

}  // namespace kerngauge::results
