// The library's cipher call on host memory, from end to end, beside the parts that it overlaps.
#include "ops/pipeline.hpp"

#include <kerngauge/error.hpp>

#include "measure/baseline.hpp"
#include "measure/comparison.hpp"
#include "measure/guarded_host.hpp"
#include "measure/random_data.hpp"
#include "measure/sampler.hpp"
#include "ops/cipher.hpp"
#include "ops/openssl.hpp"
#include "suites/link/link.hpp"

namespace kerngauge::suites {
namespace {

using measure::GuardedHost;
using ops::Family;
using ops::Mode;
using results::number;
using results::says;

Family family_from(const Params& params) {
  return says(params, "cipher", "aes") ? Family::aes : Family::des;
}

class Streamed final : public measure::Workload {
 public:
  Streamed(const Device& device, const Params& params, std::uint64_t seed)
      : seed_(seed),
        bytes_(number(params, "bytes")),
        streams_(static_cast<unsigned>(number(params, "streams"))),
        in_(device, bytes_, says(params, "host", "pinned"), seed),
        out_(device, bytes_, says(params, "host", "pinned"), seed) {
    const Family family = family_from(params);
    const Bytes key = measure::random_bytes(seed, measure::Use::key, ops::block_bytes(family));
    const measure::Items blocks{ops::block_bytes(family), bytes_};
    reference_ = {ops::openssl::version(), blocks, blocks,
                  [openssl = ops::openssl::KeyedCipher(family, key)](
                      std::uint64_t /*first*/, ConstByteSpan in, ByteSpan out) {
                    openssl.run(Mode::encrypt, {}, in, out);
                  }};
    cipher_ = ops::Cipher::make(device, family, key, {.streams = streams_});
    measure::make_inputs(reference_, seed, 0, 0, in_.data());
  }

  void launch(const Stream& /*stream*/) override {
    cipher_->run(Mode::encrypt, {}, in_.data(), out_.data());
  }
  void spoil_outputs(const Stream& /*stream*/) override { out_.spoil(); }

  results::Check check(const Stream& /*stream*/) override {
    results::Check check = measure::begin_check(reference_);
    measure::compare(reference_, seed_, 0, out_.data(), check);
    check.stray_bytes = out_.stray_bytes();
    if (check.wrong != 0) return check;
    // The round trip, which also puts the input back.
    in_.spoil();
    cipher_->run(Mode::decrypt, {}, out_.data(), in_.data());
    results::Check back = plain_check(in_.data());
    back.reference = "the input, after a round trip";
    return back.wrong != 0 ? back : check;
  }

  // Those with a cipher in them decrypt, since the right answer is then quick to make.
  std::vector<results::Comparison> comparisons(const Stream& stream) override {
    const Device& device = stream.device();
    std::vector<results::Comparison> all;
    try {
      const Buffer there(device, out_.data());
      const Buffer plain(device, bytes_);
      const double kernel =
          rate_of([&] { cipher_->run(Mode::decrypt, {}, there, plain, stream); }, stream);
      in_.spoil();
      plain.download(in_.data());
      require_plain(in_.data(), "the kernel alone");
      in_.spoil();
      const double unstreamed = rate_of(
          [&] {
            stream.upload(out_.data(), there);
            cipher_->run(Mode::decrypt, {}, there, there, stream);
            stream.download(there, in_.data());
          },
          stream);
      require_plain(in_.data(), "the unstreamed run");
      all = {{"kernel alone", kernel}, {"unstreamed", unstreamed}};
    } catch (const OutOfMemory&) {
      all.clear();  // Only the pipeline can do without room for the whole.
    }
    out_.spoil();
    const double copies = rate_of([&] { copy_through(device); }, stream);
    require_plain(out_.data(), "the copies alone");
    all.insert(all.begin(), {"copies alone", copies});
    if (all.size() > 1) all.push_back({"ideal overlap", std::min(copies, all[1].rate)});
    return all;
  }

  [[nodiscard]] BaselineTimer baseline() const override {
    return [reference = reference_, seed = seed_](double amount) {
      return measure::time_reference(reference, seed, amount);
    };
  }

 private:
  [[nodiscard]] results::Check plain_check(ConstByteSpan got) const {
    const measure::Reference copy = measure::copy_reference(bytes_);
    results::Check check = measure::begin_check(copy);
    measure::compare(copy, seed_, 0, got, check);
    return check;
  }

  void require_plain(ConstByteSpan got, const char* what) const {
    if (plain_check(got).wrong != 0) throw DeviceError(fmt::format("{} gave wrong bytes", what));
  }

  /// The median of three runs.
  [[nodiscard]] double rate_of(const std::function<void()>& run, const Stream& stream) const {
    measure::Sampler sampler(stream, {.timer = {measure::Timer::Method::host}, .fewest = 3}, {run});
    return static_cast<double>(bytes_) / sampler.run().value().median;
  }

  /// The same pieces with no kernel, on enough streams that the two directions overlap.
  void copy_through(const Device& device) const {
    const auto pipeline = ops::Pipeline::of(device);
    pipeline->run_in_place(std::max(streams_, ops::Pipeline::usual_streams), in_.data(),
                           out_.data(), [](auto&&...) {});
  }

  std::uint64_t seed_;
  std::uint64_t bytes_;
  unsigned streams_;
  GuardedHost in_, out_;
  measure::Reference reference_;
  std::shared_ptr<const ops::Cipher> cipher_;
};

}  // namespace

Benchmark pipeline_benchmark() {
  return {.name = "link/pipeline",
          .summary = "AES-128 or DES in ECB mode on host memory, with its copies",
          .axes = {bytes_axis(16, transfer_bytes),
                   host_axis(),
                   one_of("cipher", {"aes", "des"}),
                   {.name = "streams",
                    .most = 16,
                    .fallback = always(std::uint64_t{ops::Pipeline::usual_streams})}},
          .sweep =
              [](const DeviceInfo& /*device*/, const Params& /*quick*/) {
                std::vector<Params> rows;
                for (const char* host : {"pinned", "pageable"}) {
                  for (const char* cipher : {"aes", "des"}) {
                    vary(rows, "streams", {1, 2, 4, 8, 16}, {{"host", host}, {"cipher", cipher}});
                  }
                }
                return rows;
              },
          .work =
              [](const DeviceInfo& device, const Params& params) {
                measure::Work work = over_the_link(device, params);
                const Family family = family_from(params);
                work.other_programs = {ops::cipher_launch(device, family, ops::block_bytes(family),
                                                          Mode::encrypt, MiB, {})
                                           ->program};
                work.hot_cache = true;
                return work;
              },
          .prepare =
              [](const Device& device, const Params& params, std::uint64_t seed) {
                return std::make_unique<Streamed>(device, params, seed);
              },
          .on = On::kernels};
}

}  // namespace kerngauge::suites
