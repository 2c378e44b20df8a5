#include "ops/gf2n/field.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "ops/gf2n/host/euclid.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// The number from 1 to 2^n - 1 that equals `exponent` modulo the last. Zero then still gives zero.
Words folded(Words exponent, std::uint64_t n) {
  for (std::uint64_t bits = bit_length(exponent); bits > n; bits = bit_length(exponent)) {
    const std::uint64_t cut = divide_up(bits, n) / 2 * n;
    const Words low = window(exponent, 0, cut);
    exponent = window(exponent, static_cast<std::int64_t>(cut), bits);
    bool carry = false;
    for (std::size_t i = 0; i < exponent.size(); ++i) {
      const bool over =
          __builtin_add_overflow(exponent[i], i < low.size() ? low[i] : 0, &exponent[i]);
      carry = __builtin_add_overflow(exponent[i], Word{carry}, &exponent[i]) || over;
    }
  }
  return exponent;
}

}  // namespace

std::string name_of(const Modulus& modulus, bool ring) {
  return fmt::format("{} modulo {}", ring ? "the ring" : fmt::format("GF(2^{})", modulus.degree()),
                     Polynomial::from_words(modulus.polynomial()).text());
}

Field::Field(std::shared_ptr<const Engine> engine, bool ring)
    : engine_(std::move(engine)), stream_(Stream::default_of(engine_->device())), ring_(ring) {}

std::string Field::name() const { return name_of(engine_->modulus(), ring_); }

Buffer Field::allocate(std::uint64_t count) const {
  const std::uint64_t each = engine_->modulus().element_bytes();
  if (count > UINT64_MAX / each)
    throw OutOfMemory(fmt::format("no device holds {} elements", count));
  return {engine_->device(), count * each};
}

Buffer Field::zeros(std::uint64_t count) const {
  Buffer out = allocate(count);
  stream_.fill(out, 0);
  return out;
}

Buffer Field::inverse(const Buffer& a) const {
  if (a.size() == 0) return a;
  Buffer out(engine_->device(), a.size());
  const Bytes all_well(4);
  const Buffer failed(engine_->device(), all_well);
  engine_->invert(InverseMethod::batch, a, out, failed, stream_);
  if (failed.download() != all_well) throw_for_non_unit(a, out);
  return out;
}

void Field::throw_for_non_unit(const Buffer& a, const Buffer& results) const {
  const Modulus& modulus = engine_->modulus();
  const auto element = [&](const Bytes& all, std::uint64_t i) {
    return ConstByteSpan(all).subspan(i * modulus.element_bytes(), modulus.element_bytes());
  };
  const auto is_zero = [](ConstByteSpan bytes) {
    return std::ranges::all_of(bytes, std::logical_not());
  };
  const Bytes operands = a.download();
  const std::uint64_t count = engine_->count_of(a);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (!is_zero(element(operands, i))) continue;
    throw DivisionByZero(fmt::format("division by zero: element {} is 0", i));
  }
  // A non-unit spoils the results of its whole batch, so each of those is tried by itself.
  const Bytes spoilt = results.download();
  for (std::uint64_t i = 0; i < count; ++i) {
    if (is_zero(element(spoilt, i)) &&
        !inverse_modulo(words_of(element(operands, i)), modulus.polynomial())) {
      throw DivisionByZero(
          fmt::format("element {} has no inverse in {}: it shares a factor with the modulus", i,
                      name_of(modulus, true)));
    }
  }
  throw DeviceError(
      "the device found no inverse where there is one; has an element more than n bits?");
}

Buffer Field::power(const Buffer& a, const Exponent& exponent) const {
  if (a.size() == 0) return a;
  const Modulus& modulus = engine_->modulus();
  Words bits = exponent.magnitude().words();
  if (bits.empty()) {
    Buffer ones = zeros(engine_->count_of(a));
    engine_->add(ones, engine_->element(Words{1}), ones, stream_);
    return ones;
  }
  if (modulus.known_irreducible()) bits = folded(std::move(bits), modulus.degree());
  const Buffer base = exponent.negative() ? inverse(a) : a;
  Buffer out(engine_->device(), a.size());
  engine_->power(base, bits, out, stream_);
  return out;
}

// The root of even^2 + x odd^2 is even + odd times the root of x.
Buffer Field::square_root(const Buffer& a) const {
  const auto& root_of_x = root_of_x_.get([&]() -> std::optional<Buffer> {
    const auto root = engine_->modulus().root_of_x();
    if (!root) return std::nullopt;
    return engine_->element(*root);
  });
  if (!root_of_x) {
    throw InvalidArgument(
        fmt::format("square roots are not defined in {}: the modulus has a repeated factor",
                    name_of(engine_->modulus(), true)));
  }
  if (a.size() == 0) return a;
  Buffer even(engine_->device(), a.size());
  const Buffer odd(engine_->device(), a.size());
  engine_->unzip(a, even, odd, stream_);
  engine_->multiply(odd, *root_of_x, odd, stream_);
  engine_->add(even, odd, even, stream_);
  return even;
}

Buffer Field::trace(const Buffer& a) const {
  if (a.size() == 0) return a;
  const Buffer& traces = traces_.get([&] { return engine_->element(engine_->modulus().traces()); });
  Buffer out(engine_->device(), a.size());
  engine_->parity(a, traces, out, stream_);
  return out;
}

// The polynomials are cut into rows of n-bit digits, and the upper rows are folded onto the lower.
Buffer Field::reduce(const Buffer& polynomials, std::uint64_t width) const {
  const Engine& engine = *engine_;
  const std::uint64_t count = polynomials.size() / width;
  Buffer out = allocate(count);
  if (count == 0) return out;
  const std::uint64_t pitch = round_up(count, engine.granule());
  std::uint64_t rows = divide_up(8 * width, engine.modulus().degree());
  const Buffer digits = allocate(rows * pitch);
  engine.digits(polynomials, width, pitch, digits, stream_);

  // Weight i is x^(n 2^i).
  std::vector weights{engine.element(engine.modulus().tail())};
  while (rows > std::uint64_t{1} << weights.size()) {
    weights.push_back(allocate(1));
    engine.square(weights[weights.size() - 2], weights.back(), stream_);
  }
  for (std::size_t i = weights.size(); rows > 1;) {
    const std::uint64_t kept = std::uint64_t{1} << --i;
    const Buffer upper = engine.part(digits, kept * pitch, (rows - kept) * pitch);
    const Buffer lower = digits.slice(0, upper.size());
    engine.multiply(upper, weights[i], upper, stream_);
    engine.add(lower, upper, lower, stream_);
    rows = kept;
  }
  stream_.copy(engine.part(digits, 0, count), out);
  return out;
}

}  // namespace kerngauge::ops::gf2n
