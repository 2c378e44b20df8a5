// The order of atomic operations differs from launch to launch. So the check holds each counter to
// laws that every order obeys, and that a lost, repeated or torn update breaks.
#include "suites/atomic/contention.hpp"

#include <fmt/format.h>

#include <atomic>
#include <kerngauge/error.hpp>
#include <numeric>

#include "measure/guarded_buffer.hpp"
#include "measure/random_data.hpp"
#include "suites/atomic/atomic.cl.hpp"
#include "suites/axes.hpp"
#include "suites/launch_axes.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::atomic {
namespace {

constexpr std::uint64_t thread_slots = 4;
/// Additions in device memory move on by 129 lines. A warp that keeps to the same lines is a fifth
/// slower, although no other warp touches them.
constexpr std::uint32_t moving_step = 129 * 32;

using Words = std::vector<std::uint32_t>;

/// atomic.cl's two words for a slot.
struct Tally {
  std::uint32_t added, squares;
};

bool is_shared(const Params& params) { return results::says(params, "space", "shared"); }
unsigned block_of(const DeviceInfo& device, const Params& params) {
  return block_threads(device, shape_from(params), 256);
}

/// On `cpu` a slot is a thread.
std::uint64_t slots_of(const DeviceInfo& device, const Params& params) {
  if (!device::runs_kernels(device)) return number_or(params, "threads", device.compute_units);
  const std::uint64_t block = block_of(device, params);
  const std::uint64_t threads =
      std::bit_floor(device.compute_units * (device.is_gpu ? 2048U : 256U));
  return shape_from(params).grid.value_or(divide_up(threads, block)) * block * thread_slots;
}

struct Contention {
  Contention(bool by_swaps, const DeviceInfo& device, const Params& params)
      : swaps(by_swaps),
        fetches(swaps || results::says(params, "result", "used")),
        slots(slots_of(device, params)),
        together(slots_together(device, params)),
        addresses(static_cast<std::uint32_t>(results::number(params, "addresses"))),
        attempts(static_cast<std::uint32_t>(results::number(params, "iterations") *
                                            (device::runs_kernels(device) ? 1 : 1024))),
        step(device::runs_kernels(device) && !swaps && !is_shared(params) ? moving_step : 0),
        circuits(std::gcd(step, addresses)),
        spacing(device::runs_kernels(device) ? 1 : 32) {
    if (addresses > std::bit_ceil(together))
      throw Unsupported(fmt::format("there are only {} slots to share these counters", together));
    if (slots > 1U << 26) throw Unsupported("a row takes up to 2^24 threads");
    const unsigned block = block_of(device, params);
    launch = {
        {.entry = "atomics",
         .files = {embedded::suites_atomic_atomic},
         .macros = {{"SHARED", is_shared(params)},
                    {"SWAPS", swaps},
                    {"FETCHES", fetches},
                    {"STEP", step}},
         .block = block,
         .pool_bytes = is_shared(params) ? static_cast<unsigned>(4 * std::bit_ceil(together)) : 0},
        static_cast<unsigned>(slots / thread_slots / block)};
  }

  [[nodiscard]] std::uint64_t counters() const { return slots / together * addresses; }
  /// The counter at which a slot starts.
  [[nodiscard]] std::uint64_t counter_of(std::uint64_t slot) const {
    return slot / together * addresses + slot % together % addresses;
  }
  /// A circuit is all the counters that a slot can reach from this one. The lowest names it.
  [[nodiscard]] std::uint64_t circuit_of(std::uint64_t counter) const {
    return counter / addresses * addresses + counter % circuits;
  }

  /// The counters after all the attempts of plain additions, given them after the first. It doubles
  /// the number of attempts at each turn.
  [[nodiscard]] Words after_all_attempts(const Words& first) const {
    const auto plus_later = [&](Words sums, const Words& later, std::uint64_t delay) {
      for (std::uint64_t i = 0, within = addresses - 1; i < later.size(); ++i)
        sums[(i & ~within) | ((i + delay * step) & within)] += later[i];
      return sums;
    };
    Words sums = first;
    for (std::uint32_t bit = std::bit_floor(attempts) / 2; bit != 0; bit /= 2) {
      const std::uint32_t done = attempts / bit;
      sums = plus_later(sums, sums, done / 2);
      if (done % 2 != 0) sums = plus_later(std::move(sums), first, done - 1);
    }
    return sums;
  }

  /// What `cpu` runs in place of the kernel.
  void operator()(ByteSpan addends, ByteSpan stored, ByteSpan tallies, auto... /*known*/) const {
    system::in_parallel(slots, 1, [&](std::uint64_t slot, std::uint64_t /*one*/) {
      const std::atomic_ref counter(
          reinterpret_cast<std::uint32_t*>(stored.data())[spacing * counter_of(slot)]);
      const auto addend = system::value_at<std::uint32_t>(&addends[4 * slot]);
      Tally tally{};
      std::uint32_t old = 0;
      for (std::uint32_t left = attempts; left != 0; --left) {
        if (!swaps) old = counter.fetch_add(addend, std::memory_order_relaxed);
        if (swaps && !counter.compare_exchange_strong(old, old + addend, std::memory_order_relaxed))
          continue;
        ++tally.added;
        if (fetches) tally.squares += addend * (2 * old + addend);
        old += addend;
      }
      std::memcpy(&tallies[sizeof tally * slot], &tally, sizeof tally);
    });
  }

  bool swaps, fetches;
  std::uint64_t slots, together;
  std::uint32_t addresses, attempts, step, circuits;
  /// In words. A processor's counters lie in cache lines of their own, or they would all contend.
  std::uint64_t spacing;
  device::Launch launch;
};

class ContentionWorkload final : public measure::Workload {
 public:
  ContentionWorkload(const Device& device, Contention plan, std::uint64_t seed)
      : plan_(std::move(plan)),
        addends_(odd_addends(plan_.slots, seed)),
        on_device_(device, system::bytes_of(addends_)),
        counters_(device, 4 * plan_.spacing * plan_.counters(), seed),
        tallies_(device, sizeof(Tally) * plan_.slots, seed) {}

  void restore(const Stream& stream) override { stream.fill(counters_.data(), 0); }
  void launch(const Stream& stream) override {
    run_either(stream, plan_.launch, plan_, on_device_, counters_.data(), tallies_.data(),
               plan_.addresses, plan_.attempts);
  }
  void spoil_outputs(const Stream& stream) override { tallies_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    stream.finish();
    Words got(plan_.spacing * plan_.counters());
    std::vector<Tally> tallies(plan_.slots);
    counters_.data().download(system::writable_bytes_of(got));
    tallies_.data().download(system::writable_bytes_of(tallies));

    Words sums(plan_.counters());
    std::vector<Account> accounts(plan_.counters());
    added_ = 0;
    for (std::uint64_t slot = 0; slot < plan_.slots; ++slot) {
      const auto [added, squares] = tallies[slot];
      const std::uint64_t counter = plan_.counter_of(slot);
      sums[counter] += addends_[slot] * (plan_.swaps ? added : 1);
      Account& account = accounts[plan_.circuit_of(counter)];
      account.squares += squares;
      account.added += added;
      account.has_slots = true;
      account.is_possible &= plan_.swaps ? added <= plan_.attempts : added == plan_.attempts;
      added_ += added;
    }
    if (!plan_.swaps) sums = plan_.after_all_attempts(sums);
    for (std::size_t i = 0; i < sums.size(); ++i)
      accounts[plan_.circuit_of(i)].right_squares += sums[i] * sums[i];

    results::Check check{.reference = "the laws that any order of the additions obeys",
                         .checked = sums.size(),
                         .total = sums.size()};
    check.stray_bytes = counters_.stray_bytes() + tallies_.stray_bytes();
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::uint32_t counter = got[plan_.spacing * i];
      const Account& account = accounts[plan_.circuit_of(i)];
      if ((counter == sums[i] && balances(account)) ||
          ++check.wrong > results::Check::most_mismatches)
        continue;
      check.mismatches.push_back(
          {static_cast<std::int64_t>(i), fmt::format("{} additions", account.added),
           fmt::format("{:#x}, squares {:#x}", sums[i], plan_.fetches ? account.right_squares : 0),
           fmt::format("{:#x}, squares {:#x}", counter, account.squares)});
    }
    return check;
  }

  void annotate(results::Row& row) const override {
    if (!plan_.swaps || row.message) return;
    row.notes.push_back(fmt::format(
        "{:.3g}% of the attempts succeeded",
        100 * static_cast<double>(added_) / static_cast<double>(plan_.slots) / plan_.attempts));
  }

 private:
  /// What the slots of one circuit say that they did, beside the sum of its counters' squares.
  struct Account {
    std::uint32_t squares = 0, right_squares = 0;
    std::uint64_t added = 0;
    bool has_slots = false, is_possible = true;
  };

  /// An odd addend shows each addition, however many there are.
  static Words odd_addends(std::uint64_t count, std::uint64_t seed) {
    Words addends(count);
    measure::random_fill(seed, measure::Use::input, 0, system::writable_bytes_of(addends));
    for (std::uint32_t& addend : addends) addend |= 1;
    return addends;
  }

  /// A swap fails only if another has succeeded since the last attempt. So a counter has at least
  /// as many additions as one slot has attempts.
  [[nodiscard]] bool balances(const Account& account) const {
    return account.is_possible && (!plan_.fetches || account.squares == account.right_squares) &&
           (!account.has_slots || account.added >= plan_.attempts);
  }

  Contention plan_;
  Words addends_;
  Buffer on_device_;
  measure::GuardedBuffer counters_, tallies_;
  std::uint64_t added_ = 0;
};

}  // namespace

std::uint64_t slots_together(const DeviceInfo& device, const Params& params) {
  return is_shared(params) ? thread_slots * block_of(device, params) : slots_of(device, params);
}

measure::Work contention_work(bool swaps, const DeviceInfo& device, const Params& params) {
  const Contention plan(swaps, device, params);
  return {.amount = static_cast<double>(plan.slots) * plan.attempts,
          .unit = "op/s",
          .launch = plan.launch,
          .hot_cache = true};
}

std::unique_ptr<measure::Workload> prepare_contention(bool swaps, const Device& device,
                                                      const Params& params, std::uint64_t seed) {
  return std::make_unique<ContentionWorkload>(device, Contention(swaps, device.info(), params),
                                              seed);
}

}  // namespace kerngauge::suites::atomic
