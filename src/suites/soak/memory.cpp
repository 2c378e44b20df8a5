// Most of a device's memory, read, checked and rewritten in each launch.
#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "device/cuda/nvml.hpp"
#include "measure/guarded_buffer.hpp"
#include "measure/guarded_host.hpp"
#include "suites/axes.hpp"
#include "suites/soak/fault_log.hpp"
#include "suites/soak/soak_suite.hpp"
#include "suites/twins.hpp"
#include "system/bytes.hpp"
#include "system/memory.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites {
namespace {

std::uint64_t most_of_free_memory(const DeviceInfo& device) {
  // What is free is not told, and may be the host's, whose other work the system would kill for it.
  std::uint64_t bytes = std::min(device.memory_bytes / 4 * 3, system::available_memory() / 2);
  if (!device.is_gpu) bytes = std::min(bytes, 2 * GiB * device.compute_units);
  if (device.compute_capability != 0) {
    const auto told = device::nvml::Gpu(device).free_bytes();
    const std::uint64_t free = std::min(device.memory_bytes, told.value_or(device.memory_bytes));
    // The worker's context is still to come.
    bytes = free - std::min(free, free / 20 + GiB);
  }
  return std::max(bytes, 64 * MiB) / MiB * MiB;
}

std::uint64_t piece_bytes(const DeviceInfo& device) {
  return std::bit_floor(std::min(GiB, device.max_buffer_bytes / 2));
}

/// As in soak.cl.
std::uint64_t pattern(std::uint64_t place, std::uint64_t turn) {
  const std::uint64_t mixed = (place + (turn >> 1 << 42)) * 0x9e3779b97f4a7c15;
  return mixed ^ mixed >> 32 ^ -(turn & 1);
}

void churn(ByteSpan words, ByteSpan log, std::uint64_t pairs, std::uint64_t first_place,
           std::uint64_t turn, std::uint32_t checks) {
  system::in_parallel(2 * pairs, MiB, [=](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t i = first; i < first + count; ++i) {
      const auto found = system::value_at<std::uint64_t>(&words[8 * i]);
      const std::uint64_t due = pattern(first_place + i, turn - 1);
      if (checks != 0 && found != due) FaultLog::add(log, first_place + i, due, found);
      const std::uint64_t next = pattern(first_place + i, turn);
      std::memcpy(&words[8 * i], &next, sizeof next);
    }
  });
}

class Churning final : public measure::Workload {
 public:
  Churning(const Device& device, std::uint64_t bytes, std::uint64_t seed)
      : log_(device), bytes_(bytes), first_turn_(2 * seed), turn_(first_turn_) {
    if (!device.info().is_gpu) measure::require_host_room(bytes);
    if (bytes > device.info().memory_bytes)
      throw OutOfMemory(
          fmt::format("{} has only {} bytes", device.info().id, device.info().memory_bytes));
    for (std::uint64_t left = bytes; left > 0; left -= pieces_.back().data().size())
      pieces_.emplace_back(device, std::min(left, piece_bytes(device.info())), seed);
  }

  /// Only the first time, and here because a host takes long to give so many pages.
  void restore(const Stream& stream) override {
    if (turn_ == first_turn_) take_turn(stream);
  }
  void launch(const Stream& stream) override { take_turn(stream); }
  /// No turn's words pass for the next one's.
  void spoil_outputs(const Stream& /*stream*/) override {}

  bool has_found_faults(const Stream& stream) override { return log_.has_any(stream); }

  results::Check check(const Stream& stream) override {
    results::Check check{.reference = "the words that were written"};
    check.launches = check.input_sets = turn_ - first_turn_ - 1;
    check.checked = check.total = *check.launches * (bytes_ / 8);
    log_.report(check, stream);
    // A kernel that does nothing finds no fault either, so the host looks at each piece's end.
    std::uint64_t end = 0;
    for (const measure::GuardedBuffer& piece : pieces_) {
      end += piece.data().size() / 8;
      const Bytes last = piece.data().slice(piece.data().size() - 8, 8).download();
      check.wrong +=
          system::value_at<std::uint64_t>(last.data()) != pattern(end - 1, turn_ - 1) ? 1 : 0;
      check.stray_bytes += piece.stray_bytes();
    }
    return check;
  }

 private:
  void take_turn(const Stream& stream) {
    const bool fills = turn_ == first_turn_;
    std::uint64_t place = 0;
    for (const measure::GuardedBuffer& piece : pieces_) {
      const Buffer& words = piece.data();
      run_either(stream, soak_launch(stream.device().info(), "churn", words.size()), churn, words,
                 log_.buffer(), std::uint64_t{words.size() / 16}, place, turn_, fills ? 0U : 1U);
      place += words.size() / 8;
      if (!fills) continue;
      stream.finish();
      progress(0);
    }
    ++turn_;
  }

  std::vector<measure::GuardedBuffer> pieces_;
  FaultLog log_;
  std::uint64_t bytes_, first_turn_, turn_;
};

}  // namespace

Benchmark memory_soak() {
  return {.name = "soak/memory",
          .summary = "reads, checks and rewrites most of the free memory, without a break",
          .axes = {bytes_axis(16, most_of_free_memory)},
          .work =
              [](const DeviceInfo& device, const Params& params) {
                const std::uint64_t bytes = results::number(params, "bytes");
                measure::Work work{2 * static_cast<double>(bytes), "B/s",
                                   soak_launch(device, "churn", std::min(bytes, GiB))};
                work.launch->cost.memory_bytes = work.amount;
                work.hot_cache = work.is_soak = true;
                return work;
              },
          .prepare =
              [](const Device& device, const Params& params, std::uint64_t seed) {
                return std::make_unique<Churning>(device, results::number(params, "bytes"), seed);
              },
          .only_by_name = true};
}

}  // namespace kerngauge::suites
