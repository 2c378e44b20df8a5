#include "suites/code/parity.hpp"

#include <NTL/GF2X.h>
#include <fmt/format.h>
#include <isa-l.h>

#include <cstring>

#include "measure/random_data.hpp"
#include "system/bytes.hpp"
#include "system/memory.hpp"
#include "system/sizes.hpp"
#include "system/stopwatch.hpp"
#include "system/threads.hpp"

/// A newer library than the headers may be loaded. It has this function from 2.31.1 on.
extern "C" [[gnu::weak]] const char* isal_get_version_str();

namespace kerngauge::suites::code {
namespace {

class IsalEncoder {
 public:
  IsalEncoder(std::size_t k, std::size_t m) : k_(k), m_(m), tables_(32 * k * m) {
    Bytes matrix((k + m) * k);
    gf_gen_cauchy1_matrix(matrix.data(), static_cast<int>(k + m), static_cast<int>(k));
    ec_init_tables(static_cast<int>(k), static_cast<int>(m), &matrix[k * k], tables_.data());
  }

  /// Threads take strips of this many columns.
  void run(ByteSpan shards, std::uint64_t strip) {
    const std::size_t length = shards.size() / (k_ + m_);
    system::in_parallel(length, strip, [&](std::uint64_t first, std::uint64_t size) {
      std::array<std::uint8_t*, 256> rows;
      for (std::size_t i = 0; i < k_ + m_; ++i) rows[i] = &shards[i * length + first];
      ec_encode_data(static_cast<int>(size), static_cast<int>(k_), static_cast<int>(m_),
                     tables_.data(), rows.data(), &rows[k_]);
    });
  }

 private:
  std::size_t k_, m_;
  Bytes tables_;
};

/// GF(2^16) by logarithms to the base x + 1, which generates it. NTL makes the tables.
class Logarithms {
 public:
  static constexpr std::uint32_t order = 65535;

  Logarithms() : powers_(2 * order), logarithms_(order + 1) {
    NTL::GF2X modulus;
    for (const long term : {16, 5, 3, 1, 0}) SetCoeff(modulus, term);
    const NTL::GF2X base = NTL::GF2X(NTL::INIT_MONO, 1) + 1;
    NTL::GF2X power(1);
    for (std::uint32_t i = 0; i < order; ++i, MulMod(power, power, base, modulus)) {
      BytesFromGF2X(reinterpret_cast<std::uint8_t*>(&powers_[i]), power, 2);
      powers_[order + i] = powers_[i];
      logarithms_[powers_[i]] = static_cast<std::uint16_t>(i);
    }
  }

  [[nodiscard]] std::uint16_t square(std::uint16_t a) const { return powers_[2 * logarithms_[a]]; }
  [[nodiscard]] std::uint16_t quotient(std::uint16_t a, std::uint16_t b) const {
    return a == 0 ? 0 : powers_[order + logarithms_[a] - logarithms_[b]];
  }

 private:
  std::vector<std::uint16_t> powers_, logarithms_;
};

std::vector<std::uint16_t> cantor_points(const Logarithms& field) {
  std::array<std::uint16_t, 16> basis{1};
  for (std::size_t i = 1; i < basis.size(); ++i) {
    for (basis[i] = 2; (field.square(basis[i]) ^ basis[i]) != basis[i - 1];) ++basis[i];
  }
  std::vector<std::uint16_t> points(65536);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t bit = 0; bit < basis.size(); ++bit) {
      if ((i >> bit & 1) != 0) points[i] ^= basis[bit];
    }
  }
  return points;
}

}  // namespace

std::string isal_name() {
  if (isal_get_version_str != nullptr) return fmt::format("ISA-L {}", isal_get_version_str());
  return fmt::format("ISA-L {}.{}.{}", ISAL_MAJOR_VERSION, ISAL_MINOR_VERSION, ISAL_PATCH_VERSION);
}

void parity_by_isal(std::size_t k, std::size_t m, ByteSpan shards) {
  IsalEncoder(k, m).run(shards, 64 * KiB);
}

void parity_by_formula(std::size_t k, std::size_t m, ByteSpan shards) {
  const Logarithms field;
  const std::vector<std::uint16_t> points = cantor_points(field);
  const std::size_t length = shards.size() / (k + m);
  system::in_parallel(m, 1, [&](std::uint64_t j, auto /*one*/) {
    for (std::size_t at = 0; at < length; at += 2) {
      std::uint16_t sum = 0;
      for (std::size_t i = 0; i < k; ++i) {
        sum ^= field.quotient(system::value_at<std::uint16_t>(&shards[i * length + at]),
                              points[i] ^ points[65535 - j]);
      }
      std::memcpy(&shards[(k + j) * length + at], &sum, sizeof sum);
    }
  });
}

results::Baseline time_isal(std::size_t k, std::size_t targets, std::uint64_t length) {
  constexpr Seconds long_enough{0.02};
  const std::uint64_t timed = std::min(length, 256 * MiB / (k + targets) / (4 * KiB) * (4 * KiB));
  const std::size_t size = (k + targets) * timed;
  const auto memory = system::host_bytes(size);
  const ByteSpan shards(memory.get(), size);
  system::in_parallel(size, MiB, [&](std::uint64_t first, std::uint64_t count) {
    measure::random_fill(0, measure::Use::input, first, shards.subspan(first, count));
  });
  IsalEncoder encoder(k, targets);
  // The best of several runs, of which the later ones find small shards in the cache.
  const auto rate = [&](std::uint64_t strip) {
    Seconds best = Seconds::max();
    const Stopwatch all;
    for (int run = 0; run < 3 || all.elapsed() < long_enough; ++run) {
      const Stopwatch watch;
      encoder.run(shards, strip);
      best = std::min(best, watch.elapsed());
    }
    return static_cast<double>(k * timed) / best.count();
  };
  const double share = static_cast<double>(timed) / static_cast<double>(length);
  results::Baseline baseline{.name = isal_name(),
                             .threads = system::threads_at_hand(),
                             .one_thread_share = share,
                             .all_threads_share = share};
  // With many targets ISA-L makes several passes, which a strip lets stay in the cache.
  const std::uint64_t strip = round_up(MiB / (k + targets), 4 * KiB);
  system::on_threads(1, [&] { baseline.one_thread = std::max(rate(timed), rate(strip)); });
  baseline.all_threads = baseline.threads == 1 ? baseline.one_thread : rate(strip);
  return baseline;
}

}  // namespace kerngauge::suites::code
