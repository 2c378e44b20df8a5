#include "suites/gf2n/inputs.hpp"

#include <bit>
#include <cmath>

#include "suites/gf2n/baseline.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::gf2n {
namespace {

bool is_zero(ConstByteSpan element) { return std::ranges::all_of(element, std::logical_not()); }

/// About how many of NTL's products one item is worth.
double products_in(const Task& task) {
  switch (task.operation) {
    case Operation::add:
      return 0;
    case Operation::pow:
      return 1.5 * static_cast<double>(std::bit_width(task.steps));
    case Operation::inverse:
      return 32;
    default:
      return static_cast<double>(task.steps);
  }
}

/// As many as NTL does in about a tenth of a second, by a rule and not by a timing.
std::uint64_t pool_size(const Task& task, std::uint64_t count) {
  const auto words = static_cast<double>(task.modulus.words());
  const double product_ns = (100 + 12 * std::pow(words, 1.6)) * (task.modulus.sparse() ? 1 : 3);
  const double affordable = 1e8 * system::thread_count() / (100 + products_in(task) * product_ns);
  return measure::pool_size(count, std::min({static_cast<std::uint64_t>(affordable),
                                             32 * MiB / task.modulus.element_bytes(), MiB}));
}

std::shared_ptr<const Pool> make_pool(const Task& task, const Peer& ntl, std::uint64_t size,
                                      std::uint64_t seed) {
  const std::size_t each = task.modulus.element_bytes();
  const auto draw = [&](std::uint64_t first, std::uint64_t count) {
    return random_elements(seed, measure::Use::input, task.modulus, first, count);
  };
  const auto pool = std::make_shared<Pool>(Pool{each, each, {}, Bytes(size * each)});
  for (unsigned k = 0; k < task.operands(); ++k) pool->operands.emplace_back(size * each);
  const auto solve = [&](std::uint64_t first, std::uint64_t count) {
    const PeerBatch batch = load(ntl, *pool, first, count);
    batch.run();
    batch.results(pool->results_of(first, count));
  };
  system::in_parallel(
      size, divide_up(size, 8ULL * system::thread_count()), [&](auto first, auto count) {
        for (unsigned k = 0; k < task.operands(); ++k)
          std::ranges::copy(draw(k * size + first, count), &pool->operands[k][first * each]);
        solve(first, count);
        if (task.operation != Operation::inverse) return;
        // In a ring, draw again until there is an inverse.
        for (auto i = first; i < first + count; ++i) {
          for (auto again = i + size; is_zero(pool->results_of(i, 1)); again += size) {
            std::ranges::copy(draw(again, 1), &pool->operands[0][i * each]);
            solve(i, 1);
          }
        }
      });
  return pool;
}

}  // namespace

Bytes random_elements(std::uint64_t seed, measure::Use use, const ops::gf2n::Modulus& modulus,
                      std::uint64_t first, std::uint64_t count) {
  const std::size_t each = modulus.element_bytes();
  const std::uint64_t n = modulus.degree();
  Bytes packed(count * each);
  measure::random_fill(seed, use, first * each, packed);
  for (std::uint64_t i = 0; i < count; ++i) {
    const ByteSpan element(&packed[i * each], each);
    for (std::size_t at = n / 8; at < each; ++at)
      element[at] &= at == n / 8 ? (1U << n % 8) - 1 : 0;
    if (is_zero(element)) element[0] = 1;
  }
  return packed;
}

measure::Reference pooled_reference(const Task& task, std::uint64_t count, std::uint64_t seed) {
  const std::uint64_t size = pool_size(task, count);
  std::vector peers{ntl_peer(task)};
  if (auto openssl = openssl_peer(task)) peers.push_back(std::move(*openssl));
  Task one_by_one = task;
  one_by_one.together = false;
  const auto pool = make_pool(task, task.together ? ntl_peer(one_by_one) : peers[0], size, seed);
  measure::Reference reference = repeating(peers[0].name, pool, count);
  reference.baseline = [=](double amount) { return time_peers(peers, *pool, count, amount); };
  return reference;
}

}  // namespace kerngauge::suites::gf2n
