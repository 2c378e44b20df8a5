// The order of atomic operations differs from launch to launch. So the check holds each counter to
// laws that every order obeys, and that a lost, repeated or torn update breaks.
#include "suites/atomic/contention.hpp"

#include <fmt/format.h>

#include <atomic>
#include <kerngauge/error.hpp>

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
        spacing(device::runs_kernels(device) ? 1 : 32) {
    if (addresses > std::bit_ceil(together))
      throw Unsupported(fmt::format("there are only {} slots to share these counters", together));
    if (slots > 1U << 26) throw Unsupported("a row takes up to 2^24 threads");
    const unsigned block = block_of(device, params);
    launch = {
        {.entry = "atomics",
         .files = {embedded::suites_atomic_atomic},
         .macros = {{"SHARED", is_shared(params)}, {"SWAPS", swaps}, {"FETCHES", fetches}},
         .block = block,
         .pool_bytes = is_shared(params) ? static_cast<unsigned>(4 * std::bit_ceil(together)) : 0},
        static_cast<unsigned>(slots / thread_slots / block)};
  }

  [[nodiscard]] std::uint64_t counters() const { return slots / together * addresses; }
  [[nodiscard]] std::uint64_t counter_of(std::uint64_t slot) const {
    return slot / together * addresses + slot % together % addresses;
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
  std::uint32_t addresses, attempts;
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
    std::vector<std::uint32_t> got(plan_.spacing * plan_.counters());
    std::vector<Tally> tallies(plan_.slots);
    counters_.data().download(system::writable_bytes_of(got));
    tallies_.data().download(system::writable_bytes_of(tallies));

    std::vector<Account> accounts(plan_.counters());
    added_ = 0;
    for (std::uint64_t slot = 0; slot < plan_.slots; ++slot) {
      const auto [added, squares] = tallies[slot];
      Account& account = accounts[plan_.counter_of(slot)];
      account.sum += addends_[slot] * (plan_.swaps ? added : plan_.attempts);
      account.squares += squares;
      account.added += added;
      account.has_slots = true;
      account.is_possible &= plan_.swaps ? added <= plan_.attempts : added == plan_.attempts;
      added_ += added;
    }
    results::Check check{.reference = "the laws that any order of the additions obeys",
                         .checked = accounts.size(),
                         .total = accounts.size()};
    check.stray_bytes = counters_.stray_bytes() + tallies_.stray_bytes();
    for (std::size_t i = 0; i < accounts.size(); ++i) {
      const std::uint32_t counter = got[plan_.spacing * i];
      if (balances(accounts[i], counter) || ++check.wrong > results::Check::most_mismatches)
        continue;
      check.mismatches.push_back(
          {static_cast<std::int64_t>(i), fmt::format("{} additions", accounts[i].added),
           fmt::format("{:#x}, squared {:#x}", accounts[i].sum, accounts[i].squares),
           fmt::format("{:#x}, squared {:#x}", counter, counter * counter)});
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
  /// What the slots of one counter say that they did.
  struct Account {
    std::uint32_t sum = 0, squares = 0;
    std::uint64_t added = 0;
    bool has_slots = false, is_possible = true;
  };

  /// An odd addend shows each addition, however many there are.
  static std::vector<std::uint32_t> odd_addends(std::uint64_t count, std::uint64_t seed) {
    std::vector<std::uint32_t> addends(count);
    measure::random_fill(seed, measure::Use::input, 0, system::writable_bytes_of(addends));
    for (std::uint32_t& addend : addends) addend |= 1;
    return addends;
  }

  /// A swap fails only if another has succeeded since the last attempt. So a counter has at least
  /// as many additions as one slot has attempts.
  [[nodiscard]] bool balances(const Account& account, std::uint32_t counter) const {
    return account.is_possible && counter == account.sum &&
           (!plan_.fetches || counter * counter == account.squares) &&
           (!account.has_slots || account.added >= plan_.attempts);
  }

  Contention plan_;
  std::vector<std::uint32_t> addends_;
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
