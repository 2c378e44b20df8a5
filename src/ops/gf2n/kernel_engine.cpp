#include "ops/gf2n/kernel_engine.hpp"

#include "ops/gf2n/bits.cl.hpp"
#include "ops/launching.hpp"

namespace kerngauge::ops::gf2n {

Digits::Digits(std::uint64_t polynomial_words, bool clmul) : words(1), products(UINT64_MAX) {
  const auto pairs_of = [&](std::uint64_t digit) {
    const std::uint64_t digits = divide_up(polynomial_words, digit);
    return digits * (digits + 1) / 2;
  };
  if (clmul) {
    // A sum costs a third of a product, and shares its ports to the registers.
    words = polynomial_words <= 5 ? 1 : polynomial_words <= 8 ? 2 : polynomial_words == 9 ? 3 : 4;
    const std::uint64_t last = (polynomial_words - 1) % words + 1;
    products = (pairs_of(words) - 1) * words * words + last * last;
    return;
  }
  for (std::uint64_t digit = 1, each = 1; digit <= 4; digit *= 2, each *= 3) {
    if (pairs_of(digit) * each >= products) continue;
    words = digit;
    products = pairs_of(digit) * each;
  }
}

void add_taps(device::Program& program, const Modulus& modulus) {
  auto taps = modulus.taps();
  taps.resize(3);
  program.macros.insert(program.macros.end(),
                        {{"TAP_0", taps[0]}, {"TAP_1", taps[1]}, {"TAP_2", taps[2]}});
}

Launch KernelEngine::bits_launch(const char* entry, std::uint64_t threads) const {
  const unsigned block = block_threads(device().info(), {}, 256);
  return {{.entry = entry,
           .files = {embedded::ops_gf2n_bits},
           .macros = {{"UNIT_BYTES", modulus().element_bytes() / modulus().words()}},
           .block = block,
           .takes_smaller_blocks = true},
          grid_for({}, threads, block)};
}

void KernelEngine::sum(Array a, Array out, const Stream& stream) const {
  constexpr std::uint64_t terms_a_thread = 64;
  const std::uint64_t units = count_of(out) * modulus().words();
  std::uint64_t sums = divide_up(a.size() / out.size(), terms_a_thread);
  // Later rounds are in place: each thread writes only where it alone has read.
  sums_.lend(sums == 1 ? 0 : sums * out.size(), stream, [&](const Buffer& partial) {
    for (Buffer terms = a;; sums = divide_up(sums, terms_a_thread)) {
      enqueue(stream, bits_launch("gf_sum", sums * units), terms, sums == 1 ? out : partial,
              std::uint64_t{terms.size() / out.size()}, sums, units);
      if (sums == 1) return;
      terms = partial.slice(0, sums * out.size());
    }
  });
}

void KernelEngine::pick(Array a, const Buffer& flags, unsigned bit, Array out,
                        const Stream& stream) const {
  const std::uint64_t units = modulus().words();
  enqueue(stream, bits_launch("gf_pick", count_of(a) * units), a, flags, out, count_of(a), units,
          bit);
}

void KernelEngine::unzip(Array a, Array even, Array odd, const Stream& stream) const {
  const std::uint64_t units = modulus().words();
  enqueue(stream, bits_launch("gf_unzip", count_of(a) * units), a, even, odd, count_of(a), units);
}

void KernelEngine::parity(Array a, Array mask, Array out, const Stream& stream) const {
  const std::uint64_t units = modulus().words();
  Launch launch = bits_launch("gf_parity", 1);
  const auto team =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(units, launch.program.block));
  launch.program.pool_bytes = 4 * launch.program.block;
  launch.grid = grid_for({}, count_of(a), launch.program.block / team);
  enqueue(stream, launch, a, mask, out, count_of(a), units, team);
}

void KernelEngine::find_bits(Array a, std::uint64_t first, const Buffer& found,
                             const Stream& stream) const {
  const std::uint64_t units = modulus().words();
  // Several units a thread keep enough loads in flight.
  enqueue(stream, bits_launch("gf_find_bits", divide_up(count_of(a) * units, 16)), a, found,
          count_of(a), units, first);
}

void KernelEngine::digits(const Buffer& polynomials, std::uint64_t width, std::uint64_t pitch,
                          Array out, const Stream& stream) const {
  const std::uint64_t units = modulus().words();
  enqueue(stream, bits_launch("gf_digits", count_of(out) * units), polynomials, out,
          polynomials.size() / width, width, modulus().degree(), pitch, count_of(out) / pitch,
          units);
}

}  // namespace kerngauge::ops::gf2n
