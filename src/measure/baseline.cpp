#include "measure/baseline.hpp"

#include <memory>

#include "measure/random_data.hpp"
#include "system/memory.hpp"
#include "system/stopwatch.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

constexpr Seconds long_enough{0.005};
constexpr std::uint64_t most_bytes = 256 * MiB;
constexpr int timed_repeats = 3;

/// The first items of the input, and room for their outputs. Pages are touched only as it grows.
class Prefix {
 public:
  Prefix(const Reference& reference, std::uint64_t seed)
      : reference_(reference),
        seed_(seed),
        most_(reference.items_in(most_bytes)),
        in_size_(reference.input.bytes(0, most_)),
        out_size_(reference.output.bytes(0, most_)),
        memory_(system::host_bytes(in_size_ + out_size_)) {}

  /// The best of a few runs over enough items, which is kind to the CPU.
  std::pair<std::uint64_t, Seconds> best_time(unsigned threads) {
    std::uint64_t count = reference_.items_in(16 * KiB * threads);
    Seconds best = time(count, threads);
    while (best < long_enough && count < most_) {
      count = std::min(most_, best < long_enough / 4 ? 4 * count : 2 * count);
      best = time(count, threads);
    }
    for (int run = 1; run < timed_repeats; ++run) best = std::min(best, time(count, threads));
    return {count, best};
  }

 private:
  [[nodiscard]] ByteSpan inputs(std::uint64_t first, std::uint64_t n) const {
    return reference_.input.in(ByteSpan(memory_.get(), in_size_), 0, first, n);
  }
  [[nodiscard]] ByteSpan outputs(std::uint64_t first, std::uint64_t n) const {
    return reference_.output.in(ByteSpan(memory_.get() + in_size_, out_size_), 0, first, n);
  }

  void grow(std::uint64_t count) {
    if (count <= ready_) return;
    system::in_parallel(count - ready_, reference_.items_in(MiB), [&](auto first, auto n) {
      first += ready_;
      random_fill(seed_, Use::input, first * reference_.input.item_bytes, inputs(first, n));
      std::ranges::fill(outputs(first, n), 0);
    });
    ready_ = count;
  }

  Seconds time(std::uint64_t count, unsigned threads) {
    grow(count);
    // Several pieces a thread even out their speeds; a small job is not worth waking them for.
    const std::uint64_t piece =
        threads == 1 ? count
                     : std::max(divide_up(count, 8ULL * threads), reference_.items_in(4 * KiB));
    const Stopwatch watch;
    system::in_parallel(count, piece, [&](auto first, auto n) {
      reference_.compute(first, inputs(first, n), outputs(first, n));
    });
    return watch.elapsed();
  }

  const Reference& reference_;
  std::uint64_t seed_;
  std::uint64_t most_;
  std::uint64_t ready_ = 0;
  std::size_t in_size_;
  std::size_t out_size_;
  std::shared_ptr<std::uint8_t> memory_;
};

}  // namespace

results::Baseline time_reference(const Reference& reference, std::uint64_t seed, double amount) {
  Prefix prefix(reference, seed);
  results::Baseline baseline{.name = reference.name, .threads = system::threads_at_hand()};
  const auto rate = [&](unsigned threads, double& share) {
    const auto [count, time] = prefix.best_time(threads);
    share = static_cast<double>(reference.input.bytes(0, count)) /
            static_cast<double>(reference.input.total_bytes);
    return share * amount / time.count();
  };
  baseline.one_thread = rate(1, baseline.one_thread_share);
  baseline.all_threads_share = baseline.one_thread_share;
  baseline.all_threads = baseline.threads == 1 ? baseline.one_thread
                                               : rate(baseline.threads, baseline.all_threads_share);
  return baseline;
}

}  // namespace kerngauge::measure
