// The compression functions with a message in each lane, and SHA-256's by the SHA instructions. It
// is read once for each level that has vectors.
//
// Each is an engine for hash_simd.cpp, which holds the states of `width` messages:
//   restart(), restart(i)   go back to the first state, for all or for one;
//   compress(places, block) takes 64 bytes from each place, as `block` says;
//   digests(places, keep)   stores whole 16-byte pieces of each digest, in an order in which what
//                           passes `keep` is overwritten by the next.
#if defined(KERNGAUGE_COMPRESSION_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef KERNGAUGE_COMPRESSION_TOGGLE
#undef KERNGAUGE_COMPRESSION_TOGGLE
#else
#define KERNGAUGE_COMPRESSION_TOGGLE
#endif

#include "device/cpu/vectors.hpp"
#include "ops/hash/constants.hpp"
#include "ops/hash/padding.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace kerngauge::ops::HWY_NAMESPACE {

using namespace device::cpu::HWY_NAMESPACE;
using V = Vector<std::uint32_t>;
inline constexpr auto d = tag<std::uint32_t>;
inline constexpr std::size_t lanes = lanes_of<std::uint32_t>;

template <int Bits>
HWY_INLINE V rotate_left(V x) {
  return hn::RotateRight<32 - Bits>(x);
}

HWY_INLINE V choice(V x, V y, V z) { return gate<0xca>(x, y, z); }
HWY_INLINE V parity(V x, V y, V z) { return gate<0x96>(x, y, z); }
HWY_INLINE V majority(V x, V y, V z) { return gate<0xe8>(x, y, z); }

HWY_INLINE V bytes_reversed(V x) {
  static constexpr std::array<std::uint32_t, 4> order{0x00010203, 0x04050607, 0x08090a0b,
                                                      0x0c0d0e0f};
  return hn::TableLookupBytes(x, repeated(d, order.data()));
}

/// RFC 1321. Each step waits for the last, so three vectors of messages take turns.
struct Md5 {
  static constexpr std::size_t words = 4;
  static constexpr std::size_t vectors = 3;
  static constexpr bool big_endian = false;
  static const std::uint32_t* first_state() { return hash_constants().sha1_state.data(); }

  template <std::uint8_t Function, int Bits>
  static HWY_INLINE void step(V (*s)[words], std::size_t t, const V (*w)[16], std::size_t word,
                              const std::uint32_t* k) {
    const V constant = hn::Set(d, k[t]);
    for (std::size_t i = 0; i < vectors; ++i) {
      V& a = s[i][-t % 4];
      const V b = s[i][(1 - t) % 4];
      const V f = gate<Function>(b, s[i][(2 - t) % 4], s[i][(3 - t) % 4]);
      a = b + rotate_left<Bits>(a + w[i][word % 16] + constant + f);
    }
  }

  /// Step t takes word `first + stride * t`.
  template <std::uint8_t Function, int A, int B, int C, int D>
  static HWY_INLINE void round(V (*s)[words], const V (*w)[16], std::size_t first,
                               std::size_t stride, const std::uint32_t* k) {
#pragma GCC unroll 4
    for (std::size_t t = 0; t < 16; t += 4) {
      step<Function, A>(s, 0, w, first + stride * t, k + t);
      step<Function, B>(s, 1, w, first + stride * (t + 1), k + t);
      step<Function, C>(s, 2, w, first + stride * (t + 2), k + t);
      step<Function, D>(s, 3, w, first + stride * (t + 3), k + t);
    }
  }

  static HWY_INLINE void rounds(V (*s)[words], V (*w)[16], const HashConstants& constants) {
    const std::uint32_t* const k = constants.md5_rounds.data();
    round<0xca, 7, 12, 17, 22>(s, w, 0, 1, k);
    round<0xe4, 5, 9, 14, 20>(s, w, 1, 5, k + 16);
    round<0x96, 4, 11, 16, 23>(s, w, 5, 3, k + 32);
    round<0x39, 6, 10, 15, 21>(s, w, 0, 7, k + 48);
  }
};

/// FIPS 180-4, as is the next.
struct Sha1 {
  static constexpr std::size_t words = 5;
  static constexpr std::size_t vectors = 1;
  static constexpr bool big_endian = true;
  static const std::uint32_t* first_state() { return hash_constants().sha1_state.data(); }

  template <auto Function, std::size_t First>
  static HWY_INLINE void stage(V* s, V* w, const HashConstants& constants) {
    const V k = hn::Set(d, constants.sha1_rounds[First / 20]);
#pragma GCC unroll 20
    for (std::size_t t = First; t < First + 20; ++t) {
      V& word = w[t % 16];
      if (t >= 16)
        word = rotate_left<1>(parity(word, w[(t - 14) % 16], w[(t - 8) % 16]) ^ w[(t - 3) % 16]);
      const V sum = s[4] + word + k + Function(s[1], s[2], s[3]) + rotate_left<5>(s[0]);
      s[4] = s[3];
      s[3] = s[2];
      s[2] = rotate_left<30>(s[1]);
      s[1] = s[0];
      s[0] = sum;
    }
  }

  static HWY_INLINE void rounds(V (*s)[words], V (*w)[16], const HashConstants& constants) {
    stage<choice, 0>(*s, *w, constants);
    stage<parity, 20>(*s, *w, constants);
    stage<majority, 40>(*s, *w, constants);
    stage<parity, 60>(*s, *w, constants);
  }
};

struct Sha256 {
  static constexpr std::size_t words = 8;
  static constexpr std::size_t vectors = 1;
  static constexpr bool big_endian = true;
  static const std::uint32_t* first_state() { return hash_constants().sha256_state.data(); }

  template <int P, int Q, int R>
  static HWY_INLINE V big_sigma(V x) {
    return parity(hn::RotateRight<P>(x), hn::RotateRight<Q>(x), hn::RotateRight<R>(x));
  }
  template <int P, int Q, int Shift>
  static HWY_INLINE V small_sigma(V x) {
    return parity(hn::RotateRight<P>(x), hn::RotateRight<Q>(x), hn::ShiftRight<Shift>(x));
  }

  template <bool Scheduled>
  static HWY_INLINE void sixteen(V* s, V* w, const std::uint32_t* k) {
#pragma GCC unroll 16
    for (std::size_t t = 0; t < 16; ++t) {
      if (Scheduled) {
        w[t] += small_sigma<7, 18, 3>(w[(t + 1) % 16]) + w[(t + 9) % 16] +
                small_sigma<17, 19, 10>(w[(t + 14) % 16]);
      }
      // The names move round the array, so that the values need not.
      const V a = s[-t % 8];
      const V e = s[(4 - t) % 8];
      V& h = s[(7 - t) % 8];
      h = h + w[t] + hn::Set(d, k[t]) + choice(e, s[(5 - t) % 8], s[(6 - t) % 8]) +
          big_sigma<6, 11, 25>(e);
      s[(3 - t) % 8] += h;
      h += majority(a, s[(1 - t) % 8], s[(2 - t) % 8]) + big_sigma<2, 13, 22>(a);
    }
  }

  static HWY_INLINE void rounds(V (*s)[words], V (*w)[16], const HashConstants& constants) {
    sixteen<false>(*s, *w, constants.sha256_rounds.data());
#pragma GCC unroll 1
    for (std::size_t t = 16; t < 64; t += 16) sixteen<true>(*s, *w, &constants.sha256_rounds[t]);
  }
};

template <class Hash>
class InLanes {
 public:
  static constexpr std::size_t width = Hash::vectors * lanes;
  static constexpr bool big_endian = Hash::big_endian;
  static constexpr auto runs_on = this_level;

  // Written out, because GCC builds an implicit one for no level.
  InLanes() : first_(Hash::first_state()), constants_(hash_constants()) {}

  HWY_INLINE void restart() {
    for (auto& state : states_) {
      for (std::size_t i = 0; i < Hash::words; ++i) hn::Store(hn::Set(d, first_[i]), d, state[i]);
    }
  }

  HWY_INLINE void restart(std::size_t message) {
    // Where the transposition puts it.
    const std::size_t lane = message % vector_blocks * 4 + message % lanes / vector_blocks;
    for (std::size_t i = 0; i < Hash::words; ++i) states_[message / lanes][i][lane] = first_[i];
  }

  template <class Places>
  HWY_INLINE void compress(const Places& places, const Block& block) {
    for (std::size_t v = 0; v < Hash::vectors; ++v) {
      for (std::size_t piece = 0; piece < block.pieces; ++piece) {
        V x[4];
        for (std::size_t i = 0; i < 4; ++i) {
          x[i] = load_blocks(d, places, v * lanes + i * vector_blocks, 16 * piece);
          if (big_endian) x[i] = bytes_reversed(x[i]);
          if (block.padded && piece + 1 == block.pieces)
            x[i] = gate<0xea>(x[i], repeated(d, block.mask.data()),
                              repeated(d, &block.padding[4 * piece]));
        }
        transpose_4x4(x);
        for (std::size_t i = 0; i < 4; ++i) words_[v][4 * piece + i] = x[i];
      }
      for (std::size_t i = 4 * block.pieces; i < 16; ++i)
        words_[v][i] = hn::Set(d, block.padding[i]);
    }
    compress_words();
  }

  template <class Places>
  HWY_INLINE void digests(const Places& places, std::size_t keep) const {
    for (std::size_t v = 0; v < Hash::vectors; ++v) {
      if (Hash::words > 4 && keep > 16) store_piece<Hash::words / 5>(v, places);
      store_piece<0>(v, places);
    }
  }

 private:
  HWY_NOINLINE void compress_words() {
    V s[Hash::vectors][Hash::words];
    V w[Hash::vectors][16];
    for (std::size_t v = 0; v < Hash::vectors; ++v) {
      for (std::size_t i = 0; i < Hash::words; ++i) s[v][i] = hn::Load(d, states_[v][i]);
    }
    // A schedule is rewritten as it goes, so it belongs in registers. MD5 has none.
    if constexpr (Hash::vectors == 1) {
      for (std::size_t i = 0; i < 16; ++i) w[0][i] = words_[0][i];
    }
    Hash::rounds(s, Hash::vectors == 1 ? w : words_, constants_);
    for (std::size_t v = 0; v < Hash::vectors; ++v) {
      for (std::size_t i = 0; i < Hash::words; ++i)
        hn::Store(s[v][i] + hn::Load(d, states_[v][i]), d, states_[v][i]);
    }
  }

  template <std::size_t Piece, class Places>
  HWY_INLINE void store_piece(std::size_t v, const Places& places) const {
    V x[4];
    for (std::size_t i = 0; i < 4; ++i) {
      x[i] = hn::Load(d, states_[v][std::min(4 * Piece + i, Hash::words - 1)]);
      if (big_endian) x[i] = bytes_reversed(x[i]);
    }
    transpose_4x4(x);
    for (std::size_t i = 0; i < 4; ++i)
      store_blocks(x[i], places, v * lanes + i * vector_blocks, 16 * Piece);
  }

  V words_[Hash::vectors][16];
  HWY_ALIGN std::uint32_t states_[Hash::vectors][Hash::words][lanes];
  const std::uint32_t* first_;
  const HashConstants& constants_;
};

#if HWY_TARGET == HWY_SSE4
/// Two messages take turns, which fills the SHA unit and the sixteen registers.
class Sha256ByInstructions {
 public:
  static constexpr std::size_t width = 2;
  static constexpr auto runs_on = device::cpu::Means::sha;
  static constexpr bool big_endian = true;

  HWY_INLINE void restart() {
    for (std::size_t i = 0; i < width; ++i) restart(i);
  }

  /// The instructions keep a state as (f, e, b, a) and (h, g, d, c).
  HWY_INLINE void restart(std::size_t message) {
    const V abcd = repeated(d, constants_.sha256_state.data());
    const V efgh = repeated(d, &constants_.sha256_state[4]);
    states_[message][0] = hn::Shuffle2301(hn::ConcatLowerLower(d, abcd, efgh));
    states_[message][1] = hn::Shuffle2301(hn::ConcatUpperUpper(d, abcd, efgh));
  }

  template <class Places>
  HWY_INLINE void compress(const Places& places, const Block& block) {
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t piece = 0; piece < 4; ++piece) {
        V x = hn::Zero(d);
        if (piece < block.pieces) x = bytes_reversed(repeated(d, places[i] + 16 * piece));
        if (block.padded && piece + 1 >= block.pieces)
          x = (x & repeated(d, block.mask.data())) | repeated(d, &block.padding[4 * piece]);
        words_[i][piece] = x;
      }
    }
    compress_words();
  }

  template <class Places>
  HWY_INLINE void digests(const Places& places, std::size_t keep) const {
    for (std::size_t i = 0; i < width; ++i) {
      const V efab = bytes_reversed(hn::Shuffle2301(states_[i][0]));
      const V ghcd = bytes_reversed(hn::Shuffle2301(states_[i][1]));
      store(hn::ConcatUpperUpper(d, ghcd, efab), places[i]);
      if (keep > 16) store(hn::ConcatLowerLower(d, ghcd, efab), places[i] + 16);
    }
  }

 private:
  // As assembly, so that the rest of this level's code needs no leave to use them.
  static HWY_INLINE void two_rounds(V& older, V newer, V words) {
    asm("sha256rnds2 %2, %1, %0" : "+x"(older.raw) : "x"(newer.raw), "Yz"(words.raw));
  }
  /// Words t to t + 3, in place of those 16 before.
  static HWY_INLINE void schedule(V& oldest, V next, V third, V newest) {
    asm("sha256msg1 %1, %0" : "+x"(oldest.raw) : "x"(next.raw));
    oldest += hn::CombineShiftRightBytes<4>(d, newest, third);
    asm("sha256msg2 %1, %0" : "+x"(oldest.raw) : "x"(newest.raw));
  }

  HWY_NOINLINE void compress_words() {
    V s[width][2];
    V w[width][4];
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t half = 0; half < 2; ++half) s[i][half] = states_[i][half];
      for (std::size_t piece = 0; piece < 4; ++piece) w[i][piece] = words_[i][piece];
    }
#pragma GCC unroll 16
    for (std::size_t t = 0; t < 16; ++t) {
      for (std::size_t i = 0; i < width; ++i) {
        if (t >= 4) schedule(w[i][t % 4], w[i][(t + 1) % 4], w[i][(t + 2) % 4], w[i][(t + 3) % 4]);
        const V sums = w[i][t % 4] + repeated(d, &constants_.sha256_rounds[4 * t]);
        two_rounds(s[i][1], s[i][0], sums);
        two_rounds(s[i][0], s[i][1], hn::Shuffle1032(sums));
      }
    }
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t half = 0; half < 2; ++half) states_[i][half] += s[i][half];
    }
  }

  V states_[width][2];
  V words_[width][4];
  const HashConstants& constants_ = hash_constants();
};
#endif

}  // namespace kerngauge::ops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
