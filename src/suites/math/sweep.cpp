#include "suites/math/sweep.hpp"

#include <random>

#include "ops/launching.hpp"
#include "ops/shape.hpp"
#include "suites/math/filter.cl.hpp"
#include "system/bytes.hpp"
#include "system/threads.hpp"

namespace kerngauge::suites::math {
namespace {

constexpr std::uint32_t row_bits = 16;
constexpr std::uint32_t span_size = 1U << row_bits;
constexpr std::size_t most_witnesses = 4096;

/// Bit patterns in one binade. The filter reports its verdict on one of them, whatever that is.
struct Span {
  std::uint32_t first, count, witness;
};

struct Filtered {
  Tally tally;
  Worst witness;
};

/// filter.cl's Tally.
struct Record {
  struct Case {
    double size;
    std::uint32_t argument, result;

    [[nodiscard]] Worst worst() const { return {size, {{argument, 0}, result}}; }
  };

  [[nodiscard]] Filtered of(const Span& span) const {
    return {{ulp.worst(), absolute.worst(), offence.worst(), ulp_sum, span.count, measured,
             correctly_rounded, flushed, lost, unbounded, over_bound},
            witness.worst()};
  }

  Case ulp, absolute, offence, witness;
  double ulp_sum;
  std::uint32_t measured, correctly_rounded, flushed, lost, unbounded, over_bound;
};

/// In a seeded order, which mixes magnitudes in a vector and evens out the launches.
std::vector<Span> spans_of(const Interval& interval, std::uint64_t seed) {
  std::mt19937_64 chance(seed);
  std::vector<Span> spans;
  for (Bits rank = interval.first; rank <= interval.last;) {
    const Bits last = std::min(rank | (span_size - 1), interval.last);
    const auto count = static_cast<std::uint32_t>(last - rank + 1);
    spans.push_back({static_cast<std::uint32_t>(std::min(f32.at_rank(rank), f32.at_rank(last))),
                     count, static_cast<std::uint32_t>(chance() % count)});
    rank = last + 1;
  }
  std::ranges::shuffle(spans, chance);
  return spans;
}

using Filter = std::function<std::vector<Filtered>(std::span<Span>)>;

/// It takes up to `most` spans at once.
Filter filter_on_device(const Judge& judge, const Buffer& results, std::size_t most,
                        const Stream& stream) {
  const Rules& rules = judge.rules;
  const std::uint32_t flags =
      (rules.from_rounded ? 1 : 0) | (rules.covers_specials ? 2 : 0) | (rules.may_flush ? 4 : 0);
  const device::Program program = filter_program(*judge.function, stream.device().info());
  const Buffer in(stream.device(), most * sizeof(Span));
  const Buffer out(stream.device(), most * sizeof(Record));
  return [=](std::span<Span> spans) {
    std::vector<Record> records(spans.size());
    stream.upload(system::bytes_of(spans), in.slice(0, spans.size_bytes()));
    ops::enqueue(stream, {program, static_cast<unsigned>(spans.size())}, in, results, out, row_bits,
                 rules.bound, flags);
    stream.download(out.slice(0, spans.size() * sizeof(Record)),
                    system::writable_bytes_of(records));
    stream.finish();
    std::vector<Filtered> all(spans.size());
    std::ranges::transform(records, spans, all.begin(),
                           [](const Record& record, const Span& span) { return record.of(span); });
    return all;
  };
}

std::vector<Filtered> filter_on_host(Judge judge, const Buffer& results, const Stream& stream,
                                     std::span<Span> spans) {
  judge.oracle = by_libm;
  std::vector<std::uint32_t> got(results.size() / f32.bytes);
  stream.download(results, system::writable_bytes_of(got));
  stream.finish();
  std::vector<Filtered> all(spans.size());
  system::in_parallel(spans.size(), 1, [&](std::uint64_t i, std::uint64_t /*one*/) {
    for (std::uint32_t row = 0; row < spans[i].count; ++row) {
      const Call call{{spans[i].first + row, 0}, got[i * span_size + row]};
      const Outcome outcome = judge(call);
      all[i].tally.add(call, outcome);
      if (row == spans[i].witness) all[i].witness = {outcome.ulp, call};
    }
  });
  return all;
}

/// Whether MPFR finds the errors in ULP that the filter claims.
bool confirmed(const Judge& judge, const std::vector<Worst>& claims) {
  std::vector<Call> calls(claims.size());
  std::ranges::transform(claims, calls.begin(), &Worst::call);
  const auto near = [](double a, double b) {
    return a == b || std::abs(a - b) < 1e-5 + 1e-9 * std::min(a, b);
  };
  return std::ranges::equal(
      claims, outcomes_of(judge, calls), [&](const Worst& claim, const Outcome& outcome) {
        // Where f64 cannot tell a value from the power of two below it, it takes the smaller gap.
        const auto at_a_power = [&] {
          return (f32.bits(judge.exact(claim.call.arguments).rounded) & f32.fraction_mask()) == 0;
        };
        return near(claim.size, outcome.ulp) || (near(claim.size, 2 * outcome.ulp) && at_a_power());
      });
}

/// A launch is then short even where f64 is slow.
std::size_t spans_at_once(const DeviceInfo& device, unsigned width) {
  const std::uint64_t room =
      std::min(device.max_buffer_bytes / 4, device.has_f64 && device.is_gpu ? GiB : 128 * MiB);
  return round_up(
      std::clamp<std::uint64_t>(room / span_size / f32.bytes, 1, 32 * device.compute_units), width);
}

}  // namespace

device::Program filter_program(const Function& function, const DeviceInfo& device) {
  const unsigned block = std::bit_floor(ops::block_threads(device, {}, 128));
  device::Program program = variant_of(function, f64, "precise", 1, device)
                                .program("filter", embedded::suites_math_filter, block);
  program.macros.emplace_back("F32_DENORMALS", device.has_f32_denormals);
  program.pool_bytes = block * sizeof(Record);
  return program;
}

std::optional<Tally> sweep(const Evaluator& evaluator, const Interval& interval, std::uint64_t seed,
                           const measure::Progress& progress, Findings& findings) {
  const Judge& judge = findings.judge();
  const Stream& stream = evaluator.stream();
  const Device& device = stream.device();
  const unsigned width = evaluator.variant().width;
  std::vector<Span> spans = spans_of(interval, seed);
  const std::size_t columns =
      std::min(spans_at_once(device.info(), width), round_up(spans.size(), width));
  const Buffer starts(device, columns * f32.bytes);
  const Buffer results(device, columns * span_size * f32.bytes);
  const Filter filter = filters_on(device.info())
                            ? filter_on_device(judge, results, columns, stream)
                            : std::bind_front(filter_on_host, judge, results, stream);

  std::vector<Tally> binades(findings.by_binade().size());
  std::vector<Worst> claims;
  for (std::size_t done = 0; done < spans.size(); done += columns) {
    progress(static_cast<double>(done) / static_cast<double>(spans.size()));
    const auto batch = std::span(spans).subspan(done, std::min(columns, spans.size() - done));
    std::vector<std::uint32_t> firsts(columns);
    for (std::size_t i = 0; i < columns; ++i) firsts[i] = batch[i % batch.size()].first;
    stream.upload(system::bytes_of(firsts), starts);
    evaluator.enqueue(starts, results, row_bits);
    for (const Filtered& span : filter(batch)) {
      binades[f32.binade(span.witness.call.arguments[0])].add(span.tally);
      if (claims.size() < most_witnesses) claims.push_back(span.witness);
    }
  }

  Tally whole;
  std::vector<Call> candidates;
  bool offences_are_real = true;  // A false one may have hidden others.
  for (const Tally& binade : binades) {
    offences_are_real &= !binade.offence || judge(binade.offence.call).over_bound;
    whole.add(binade);
    if (binade.ulp) claims.push_back(binade.ulp);
    for (const Worst& worst : {binade.offence, binade.ulp, binade.absolute}) {
      if (worst) candidates.push_back(worst.call);
    }
  }
  findings.add(candidates);
  return offences_are_real && confirmed(judge, claims) ? std::optional(whole) : std::nullopt;
}

}  // namespace kerngauge::suites::math
