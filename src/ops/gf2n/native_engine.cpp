// The engine for `cpu`: the host's arithmetic, an element at a time, across threads.
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "device/cpu/cpu.hpp"
#include "ops/gf2n/engines.hpp"
#include "ops/gf2n/host/euclid.hpp"
#include "system/lazy.hpp"
#include "system/sizes.hpp"
#include "system/threads.hpp"

namespace kerngauge::ops::gf2n {
namespace {

/// An array in host memory, and the words of the element in hand.
class Cursor {
 public:
  Cursor(const Modulus& modulus, const Buffer& array)
      : words(modulus.words()),
        bytes_(device::cpu::bytes(array.region())),
        size_(modulus.element_bytes()) {}

  /// A single element is at every index.
  Words& load(std::uint64_t i) {
    std::memcpy(words.data(), &bytes_[bytes_.size() == size_ ? 0 : i * size_], size_);
    return words;
  }
  void store(std::uint64_t i, ConstWordSpan value) {
    std::memcpy(&bytes_[i * size_], value.data(), size_);
  }

  Words words;

 private:
  ByteSpan bytes_;
  std::size_t size_;
};

class NativeEngine final : public Engine {
 public:
  using Engine::Engine;

  void add(Array a, Array b, Array out, const Stream& /*stream*/) const override {
    if (a.size() != b.size()) {
      return map(a, b, out, [](Words& x, const Words& y) { add_shifted(x, y); });
    }
    const std::uint8_t* const x = device::cpu::bytes(a.region()).data();
    const std::uint8_t* const y = device::cpu::bytes(b.region()).data();
    std::uint8_t* const total = device::cpu::bytes(out.region()).data();
    system::in_parallel(out.size(), 256 * KiB, [=](std::uint64_t first, std::uint64_t size) {
      std::transform(x + first, x + first + size, y + first, total + first, std::bit_xor());
    });
  }

  void multiply(Array a, Array b, Array out, const Stream& /*stream*/) const override {
    map(a, b, out,
        [own = multiplier()](Words& x, const Words& y) mutable { own.multiply(x, y, x); });
  }

  void square(Array a, Array out, const Stream& /*stream*/) const override {
    map(a, a, out, [own = multiplier()](Words& x, const Words&) mutable { own.square(x, x); });
  }

  void sum(Array a, Array out, const Stream& /*stream*/) const override {
    Cursor in(modulus(), a);
    Words total(modulus().words());
    for (std::uint64_t i = 0, count = count_of(a); i < count; ++i) add_shifted(total, in.load(i));
    Cursor(modulus(), out).store(0, total);
  }

  void unzip(Array a, Array even, Array odd, const Stream& /*stream*/) const override {
    for (const unsigned parity : {0, 1}) {
      map(a, a, parity == 0 ? even : odd, [&](Words& x, const Words& y) {
        x = every_other_bit(y, parity);
        x.resize(y.size());
      });
    }
  }

  void parity(Array a, Array mask, Array out, const Stream& /*stream*/) const override {
    map(a, mask, out, [](Words& x, const Words& y) {
      Word bits = 0;
      for (std::size_t i = 0; i < x.size(); ++i) bits ^= std::exchange(x[i], 0) & y[i];
      x[0] = std::popcount(bits) % 2;
    });
  }

  void digits(const Buffer& polynomials, std::uint64_t width, std::uint64_t pitch, Array out,
              const Stream& stream) const override {
    stream.fill(out, 0);
    const ConstByteSpan bytes = device::cpu::bytes(polynomials.region());
    const std::uint64_t n = modulus().degree();
    system::in_parallel(
        bytes.size() / width, divide_up(16 * KiB, width), [&](auto first, auto count) {
          Cursor to(modulus(), out);
          for (auto i = first; i < first + count; ++i) {
            const Words polynomial = words_of(bytes.subspan(i * width, width));
            for (std::uint64_t row = 0; row * n < 8 * width; ++row) {
              to.store(row * pitch + i, window(polynomial, static_cast<std::int64_t>(row * n), n));
            }
          }
        });
  }

 private:
  void invert_by_euclid(Array a, Array out, const Buffer& failed,
                        const Stream& stream) const override {
    std::atomic<bool> any = false;
    map(a, a, out, [&](Words& x, const Words& y) {
      x = inverse_modulo(y, modulus().polynomial()).value_or(Words(y.size()));
      if (bit_length(x) == 0) any = true;
    });
    if (any) stream.fill(failed, 1);
  }

  [[nodiscard]] const Multiplier& multiplier() const {
    return multiplier_.get([&] { return Multiplier(modulus()); });
  }

  /// `apply` turns an element of `a` into its result, given b's. Each task has a copy of it.
  void map(Array a, Array b, Array out, const auto& apply) const {
    const std::uint64_t each = divide_up(2048, modulus().words());
    system::in_parallel(count_of(out), each, [&](std::uint64_t first, std::uint64_t count) {
      Cursor x(modulus(), a);
      Cursor y(modulus(), b);
      Cursor result(modulus(), out);
      auto own = apply;
      for (std::uint64_t i = first; i < first + count; ++i) {
        own(x.load(i), y.load(i));
        result.store(i, x.words);
      }
    });
  }

  mutable system::Lazy<Multiplier> multiplier_;
};

}  // namespace

std::shared_ptr<const Engine> make_native_engine(const Device& device, Modulus modulus) {
  return std::make_shared<NativeEngine>(device, std::move(modulus));
}

}  // namespace kerngauge::ops::gf2n
