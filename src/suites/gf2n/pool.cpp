#include "suites/gf2n/pool.hpp"

#include <bit>
#include <cmath>
#include <cstring>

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

/// As many as NTL does in about a quarter of a second, by a rule and not by a timing. A prime, so
/// that an output which lands a power of two away from its place is still seen.
std::uint64_t pool_size(const Task& task, std::uint64_t count) {
  const auto words = static_cast<double>(task.modulus.words());
  const double product_ns = (100 + 12 * std::pow(words, 1.6)) * (task.modulus.sparse() ? 1 : 3);
  const double affordable = 2.5e8 * system::thread_count() / (100 + products_in(task) * product_ns);
  std::uint64_t size = std::min(
      {static_cast<std::uint64_t>(affordable), 32 * MiB / task.modulus.element_bytes(), MiB});
  size = std::max<std::uint64_t>(size, 3);
  if (count <= size) return count;
  while (!is_prime(size)) --size;
  return size;
}

void repeat(ConstByteSpan pool, std::uint64_t offset, ByteSpan out) {
  for (offset %= pool.size(); !out.empty(); offset = 0) {
    const std::size_t size = std::min(out.size(), pool.size() - offset);
    std::memcpy(out.data(), &pool[offset], size);
    out = out.subspan(size);
  }
}

std::shared_ptr<const Pool> make_pool(const Task& task, const Peer& ntl, std::uint64_t size,
                                      std::uint64_t seed) {
  const std::size_t each = task.modulus.element_bytes();
  const auto draw = [&](std::uint64_t first, std::uint64_t count) {
    return random_elements(seed, measure::Use::input, task.modulus, first, count);
  };
  const auto pool = std::make_shared<Pool>(
      Pool{each, draw(0, size), draw(size, (task.operands() - 1) * size), Bytes(size * each)});
  const auto solve = [&](std::uint64_t first, std::uint64_t count) {
    const PeerBatch batch = pool->load(ntl, first, count);
    batch.run();
    batch.results(ByteSpan(pool->results).subspan(first * each, count * each));
  };
  system::in_parallel(
      size, divide_up(size, 8ULL * system::thread_count()), [&](auto first, auto count) {
        solve(first, count);
        if (task.operation != Operation::inverse) return;
        // In a ring, draw again until there is an inverse.
        for (auto i = first; i < first + count; ++i) {
          for (auto again = i + size; is_zero({&pool->results[i * each], each}); again += size) {
            std::ranges::copy(draw(again, 1), &pool->a[i * each]);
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
  const std::uint64_t each = task.modulus.element_bytes();
  const std::uint64_t size = pool_size(task, count);
  std::vector peers{ntl_peer(task)};
  if (auto openssl = openssl_peer(task)) peers.push_back(std::move(*openssl));
  Task one_by_one = task;
  one_by_one.together = false;
  const auto pool = make_pool(task, task.together ? ntl_peer(one_by_one) : peers[0], size, seed);
  return {.name = peers[0].name,
          .input = {each, each * count},
          .output = {each, each * count},
          .compute = [=](std::uint64_t first, ConstByteSpan /*in*/,
                         ByteSpan out) { repeat(pool->results, first * each, out); },
          .operands = task.operands(),
          .fill =
              [=](unsigned operand, std::uint64_t first, ByteSpan items) {
                repeat(operand == 0 ? pool->a : pool->b, first * each, items);
              },
          .distinct = size < count ? std::optional(size) : std::nullopt,
          .baseline = [=](double amount) { return time_peers(peers, *pool, count, amount); }};
}

}  // namespace kerngauge::suites::gf2n
