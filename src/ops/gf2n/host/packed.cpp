#include "ops/gf2n/host/packed.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

namespace kerngauge::ops::gf2n {
namespace {

/// A batch has at most eight lanes of whole words.
using Batch = std::array<std::uint8_t, 64 * most_lane_words>;

/// Adding in runs of this length pays for the call.
constexpr std::size_t run_bytes = 1024;

/// Fills `room` with copies of the element.
ByteSpan repeated(ConstByteSpan element, ByteSpan room) {
  std::memcpy(room.data(), element.data(), element.size());
  for (std::size_t done = element.size(); done < room.size(); done *= 2)
    std::memcpy(&room[done], room.data(), std::min(done, room.size() - done));
  return room;
}

/// With zeros after it.
const std::uint8_t* padded(ConstByteSpan elements, ByteSpan room) {
  std::fill(std::ranges::copy(elements, room.begin()).out, room.end(), 0);
  return room.data();
}

ConstWordSpan as_words(ConstByteSpan bytes) {
  return {reinterpret_cast<const Word*>(bytes.data()), bytes.size() / 8};
}

}  // namespace

PackedArithmetic::PackedArithmetic(const Modulus& modulus)
    : reducer_{modulus}, element_bytes_(modulus.element_bytes()) {
  if (modulus.sparse() || modulus.degree() <= 16 || modulus.words() > most_lane_words) return;
  reducer_.tail = modulus.tail();
  reducer_.reciprocal = modulus.reciprocal();
}

const Multiplier& PackedArithmetic::multiplier() const {
  return multiplier_.get([&] { return Multiplier(reducer_.modulus); });
}

void PackedArithmetic::prepare() const {
  if (reducer_.modulus.words() > most_lane_words) std::ignore = multiplier();
}

void PackedArithmetic::add(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const {
  std::array<std::uint8_t, run_bytes> room;
  if (b.size() < std::min(a.size(), run_bytes))
    b = repeated(b, ByteSpan(room).first(std::min(a.size(), run_bytes / b.size() * b.size())));
  for (std::size_t at = 0; at < a.size(); at += b.size())
    add_bytes(&a[at], b.data(), out.subspan(at, std::min(b.size(), a.size() - at)));
}

void PackedArithmetic::accumulate(ConstByteSpan a, ByteSpan total) const {
  std::array<std::uint8_t, run_bytes> room{};
  const ByteSpan sums =
      ByteSpan(room).first(std::min(a.size(), run_bytes / total.size() * total.size()));
  for (const auto& [from, to] :
       {std::pair<ConstByteSpan, ByteSpan>{a, sums.empty() ? total : sums}, {sums, total}}) {
    for (std::size_t at = 0; at < from.size(); at += to.size())
      add_bytes(&from[at], to.data(), to.first(std::min(to.size(), from.size() - at)));
  }
}

void PackedArithmetic::multiply(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const {
  const std::uint64_t words = reducer_.modulus.words();
  // Idle lanes cost little on short elements.
  if (words <= 32 || (words <= most_lane_words && a.size() >= 4 * element_bytes_))
    return multiply_in_batches(a, b, out);
  multiply_one_by_one(a, b, out);
}

void PackedArithmetic::multiply_in_batches(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const {
  const auto [step, run] = batch_multiplier(reducer_.modulus);
  Batch x;
  Batch y;
  const bool repeats = !b.empty() && b.size() != a.size();
  const std::uint8_t* other = b.empty() ? nullptr : b.data();
  if (repeats) other = repeated(b, ByteSpan(y).first(step)).data();
  const std::size_t whole = a.size() / step * step;
  if (whole != 0) run(reducer_, {a.data(), other, repeats, out.data(), whole / step});
  if (whole == a.size()) return;
  if (!b.empty() && !repeats) other = padded(b.subspan(whole), ByteSpan(y).first(step));
  run(reducer_, {padded(a.subspan(whole), ByteSpan(x).first(step)), other, repeats, x.data(), 1});
  std::memcpy(&out[whole], x.data(), a.size() - whole);
}

void PackedArithmetic::multiply_one_by_one(ConstByteSpan a, ConstByteSpan b, ByteSpan out) const {
  Multiplier own = multiplier();
  for (std::size_t at = 0; at < a.size(); at += element_bytes_) {
    const ConstWordSpan x = as_words(a.subspan(at, element_bytes_));
    const WordSpan result(reinterpret_cast<Word*>(&out[at]), x.size());
    if (b.empty()) {
      own.square(x, result);
    } else {
      own.multiply(x, as_words(b.subspan(at % b.size(), element_bytes_)), result);
    }
  }
}

}  // namespace kerngauge::ops::gf2n
