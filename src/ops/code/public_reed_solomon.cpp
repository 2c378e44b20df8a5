// The class ReedSolomon: the checks on shards and losses, before a coder runs.
#include <fmt/format.h>

#include <algorithm>
#include <kerngauge/gf2n.hpp>
#include <kerngauge/reed_solomon.hpp>

#include "device/operands.hpp"
#include "ops/code/coder.hpp"

namespace kerngauge {
namespace {

using ops::code::Code;

/// The length of each of `count` shards that lie one after another in `size` bytes.
std::size_t shard_length(const Code& code, std::size_t size, std::size_t count, const char* what) {
  if (size % count != 0) {
    throw InvalidArgument(fmt::format("{} bytes are not {} {} of equal length", size, count, what));
  }
  code.require_length(size / count);
  return size / count;
}

template <class Span>
std::vector<Span> split_shards(const Code& code, Span whole, std::size_t count, const char* what) {
  const std::size_t length = shard_length(code, whole.size(), count, what);
  std::vector<Span> shards(count);
  for (std::size_t i = 0; i < count; ++i) shards[i] = whole.subspan(i * length, length);
  return shards;
}

/// The one length that all `count` shards must have.
std::size_t common_length(const Code& code, const auto& shards, std::size_t count,
                          const char* what) {
  if (shards.size() != count)
    throw InvalidArgument(fmt::format("this code takes {} {}, not {}", count, what, shards.size()));
  for (std::size_t i = 1; i < count; ++i) {
    if (shards[i].size() == shards[0].size()) continue;
    throw InvalidArgument(fmt::format(
        "the {} must have equal lengths, but number 0 has {} bytes and number {} has {}", what,
        shards[0].size(), i, shards[i].size()));
  }
  code.require_length(shards[0].size());
  return shards[0].size();
}

void require_parity_size(const Code& code, std::size_t length, std::size_t size) {
  if (size == code.m * length) return;
  throw InvalidArgument(fmt::format("{} parity shards of {} bytes take {} bytes, not {}", code.m,
                                    length, code.m * length, size));
}

std::vector<std::size_t> sorted_losses(const Code& code, std::vector<std::size_t> lost) {
  std::ranges::sort(lost);
  lost.erase(std::unique(lost.begin(), lost.end()), lost.end());
  const std::size_t count = code.k + code.m;
  if (!lost.empty() && lost.back() >= count) {
    throw InvalidArgument(fmt::format("there is no shard {}; they are numbered from 0 to {}",
                                      lost.back(), count - 1));
  }
  if (lost.size() > code.m) {
    throw InvalidArgument(fmt::format(
        "too few shards: {} of the {} are lost, and a repair needs {}, so at most {} may be",
        lost.size(), count, code.k, code.m));
  }
  return lost;
}

[[noreturn]] void refuse_overlap() {
  throw InvalidArgument("a shard that is written overlaps another shard");
}

/// No target may overlap another target, or a shard that is kept.
void require_apart(const std::vector<const std::uint8_t*>& kept,
                   const std::vector<std::uint8_t*>& targets, std::size_t length) {
  // All have one length, so if a target overlaps any shard, it overlaps a neighbour in this order.
  std::vector<std::pair<std::uintptr_t, bool>> starts;
  starts.reserve(kept.size() + targets.size());
  for (const auto* start : kept)
    starts.emplace_back(reinterpret_cast<std::uintptr_t>(start), false);
  for (const auto* start : targets)
    starts.emplace_back(reinterpret_cast<std::uintptr_t>(start), true);
  std::ranges::sort(starts);
  const auto clash = [&](const auto& a, const auto& b) {
    return (a.second || b.second) && b.first - a.first < length;
  };
  if (std::ranges::adjacent_find(starts, clash) != starts.end()) refuse_overlap();
}

}  // namespace

ReedSolomon::ReedSolomon(std::size_t k, std::size_t m, Matrix matrix, const Device& device)
    : coders_(std::make_shared<ops::code::Coders>(Code(k, m, matrix), device)) {}

const Device& ReedSolomon::device() const { return coders_->device(); }
std::size_t ReedSolomon::k() const { return coders_->code().k; }
std::size_t ReedSolomon::m() const { return coders_->code().m; }
ReedSolomon::Matrix ReedSolomon::matrix() const { return coders_->code().matrix; }

Bytes ReedSolomon::encode(ConstByteSpan data) const {
  Bytes parity(m() * shard_length(coders_->code(), data.size(), k(), "data shards"));
  encode(data, parity);
  return parity;
}

void ReedSolomon::encode(ConstByteSpan data, ByteSpan parity) const {
  const Code& code = coders_->code();
  const auto sources = split_shards(code, data, k(), "data shards");
  require_parity_size(code, sources[0].size(), parity.size());
  encode(sources, split_shards(code, parity, m(), "parity shards"));
}

void ReedSolomon::encode(std::span<const ConstByteSpan> data,
                         std::span<const ByteSpan> parity) const {
  const Code& code = coders_->code();
  const std::size_t length = common_length(code, data, k(), "data shards");
  require_parity_size(code, length, m() * common_length(code, parity, m(), "parity shards"));
  std::vector<const std::uint8_t*> sources(k());
  std::vector<std::uint8_t*> targets(m());
  std::ranges::transform(data, sources.begin(), &ConstByteSpan::data);
  std::ranges::transform(parity, targets.begin(), &ByteSpan::data);
  require_apart(sources, targets, length);
  if (length != 0) coders_->encoder().run_on_host(sources, targets, length);
}

void ReedSolomon::encode(const Buffer& data, const Buffer& parity,
                         const std::optional<Stream>& stream) const {
  const Stream on = device::checked_stream(device(), data, parity, stream);
  const std::size_t length = shard_length(coders_->code(), data.size(), k(), "data shards");
  require_parity_size(coders_->code(), length, parity.size());
  if (device::overlap(device::extent(data), device::extent(parity))) refuse_overlap();
  if (length != 0) coders_->encoder().run({data, parity, length, false}, on);
}

bool ReedSolomon::verify(ConstByteSpan shards) const {
  return verify(split_shards(coders_->code(), shards, k() + m(), "shards"));
}

bool ReedSolomon::verify(std::span<const ConstByteSpan> shards) const {
  const std::size_t length = common_length(coders_->code(), shards, k() + m(), "shards");
  const auto room = std::make_unique_for_overwrite<std::uint8_t[]>(m() * length);
  const auto parity =
      split_shards(coders_->code(), ByteSpan(room.get(), m() * length), m(), "parity shards");
  encode(shards.first(k()), parity);
  return std::ranges::equal(parity, shards.subspan(k()), [](ByteSpan a, ConstByteSpan b) {
    return std::equal(a.data(), a.data() + a.size(), b.data());
  });
}

bool ReedSolomon::verify(const Buffer& shards) const {
  const std::size_t length = shard_length(coders_->code(), shards.size(), k() + m(), "shards");
  const GF2n bytes(8, device());
  const GF2nArray computed = bytes.zeros(m() * length);
  encode(shards.slice(0, k() * length), computed.buffer());
  Buffer given = shards.slice(k() * length, m() * length);
  if (given.region().offset % device::memory_alignment != 0) {
    const Buffer aligned = device::buffer_in_order(device(), given.size());
    Stream::default_of(device()).copy(std::exchange(given, aligned), aligned);
  }
  return computed == bytes.from_buffer(given);
}

void ReedSolomon::repair(ByteSpan shards, const std::vector<std::size_t>& lost) const {
  repair(split_shards(coders_->code(), shards, k() + m(), "shards"), lost);
}

void ReedSolomon::repair(std::span<const ByteSpan> shards,
                         const std::vector<std::size_t>& lost) const {
  const std::size_t length = common_length(coders_->code(), shards, k() + m(), "shards");
  if (lost.empty()) return;
  const std::vector<std::size_t> sorted = sorted_losses(coders_->code(), lost);
  const auto coder = coders_->repairing(sorted);
  std::vector<const std::uint8_t*> survivors;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    if (!std::ranges::binary_search(sorted, i)) survivors.push_back(shards[i].data());
  }
  std::vector<const std::uint8_t*> sources;
  std::vector<std::uint8_t*> targets;
  for (const auto& term : coder->recipe().sources) sources.push_back(shards[term.shard].data());
  for (const auto& term : coder->recipe().targets) targets.push_back(shards[term.shard].data());
  require_apart(survivors, targets, length);
  if (length != 0) coder->run_on_host(sources, targets, length);
}

void ReedSolomon::repair(const Buffer& shards, const std::vector<std::size_t>& lost,
                         const std::optional<Stream>& stream) const {
  const Stream on = device::checked_stream(device(), shards, shards, stream);
  const std::size_t length = shard_length(coders_->code(), shards.size(), k() + m(), "shards");
  const std::vector<std::size_t> sorted = sorted_losses(coders_->code(), lost);
  if (length == 0 || lost.empty()) return;
  coders_->repairing(sorted)->run({shards, shards, length, true}, on);
}

}  // namespace kerngauge
