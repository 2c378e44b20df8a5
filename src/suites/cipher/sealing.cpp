#include "suites/cipher/sealing.hpp"

#include <openssl/evp.h>

#include <kerngauge/error.hpp>

#include "measure/baseline.hpp"
#include "measure/comparison.hpp"
#include "measure/random_data.hpp"
#include "measure/room.hpp"
#include "system/text.hpp"

namespace kerngauge::suites {
namespace {

/// The host takes a longer message in pieces of this size.
constexpr std::uint64_t sealed_piece_bytes = 8 * MiB;

/// Encryption by OpenSSL's EVP, which is its fastest GCM. It is for one thread.
class EvpGcm {
 public:
  explicit EvpGcm(ConstByteSpan key) {
    const EVP_CIPHER* const kind = key.size() == 16 ? EVP_aes_128_gcm() : EVP_aes_256_gcm();
    require(EVP_EncryptInit_ex(context_.get(), kind, nullptr, key.data(), nullptr));
  }

  void begin(const std::uint8_t* nonce) {
    require(EVP_EncryptInit_ex(context_.get(), nullptr, nullptr, nullptr, nonce));
  }
  /// It may work in place.
  void add(ConstByteSpan plain, std::uint8_t* out) {
    int written = 0;
    require(EVP_EncryptUpdate(context_.get(), out, &written, plain.data(),
                              static_cast<int>(plain.size())));
  }
  void end(std::uint8_t* tag) {
    int written = 0;
    require(EVP_EncryptFinal_ex(context_.get(), tag, &written));
    require(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_GCM_GET_TAG, Sealing::tag_bytes, tag));
  }

 private:
  static void require(int status) {
    if (status != 1) throw DeviceError("OpenSSL's GCM has failed");
  }

  std::shared_ptr<EVP_CIPHER_CTX> context_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
};

/// Seals the messages from `first` on.
void seal(const Sealing& sealing, std::uint64_t first, ConstByteSpan plain, ByteSpan sealed) {
  const std::uint64_t length = sealing.sizes.length;
  const Bytes nonces = sealing.nonces(first, plain.size() / length);
  EvpGcm openssl(sealing.key());
  for (std::uint64_t i = 0; i < plain.size() / length; ++i) {
    std::uint8_t* const out = &sealed[i * (length + Sealing::tag_bytes)];
    openssl.begin(&nonces[i * Sealing::nonce_bytes]);
    openssl.add(plain.subspan(i * length, length), out);
    openssl.end(out + length);
  }
}

/// A decryption takes what OpenSSL has sealed, and must give back what that was made from.
measure::Reference sealing_reference(const Sealing& sealing) {
  const std::uint64_t length = sealing.sizes.length;
  measure::Reference reference{
      .name = ops::openssl::version(),
      .input = {sealing.in_length(), sealing.in_length() * sealing.sizes.count},
      .output = {sealing.out_length(), sealing.out_length() * sealing.sizes.count},
      .compute = std::bind_front(seal, sealing)};
  if (!sealing.opens()) return reference;
  reference.compute = [=](std::uint64_t first, ConstByteSpan /*sealed*/, ByteSpan plain) {
    measure::random_fill(sealing.seed, measure::Use::input, first * length, plain);
  };
  reference.fill = [=, plain_of = reference.compute](unsigned /*operand*/, std::uint64_t first,
                                                     ByteSpan sealed) {
    Bytes plain(sealed.size() / sealing.in_length() * length);
    plain_of(first, {}, plain);
    seal(sealing, first, plain, sealed);
  };
  return reference;
}

/// OpenSSL gives a message to one thread, so its messages are no longer than 1 MiB. GCM costs it
/// the same in both directions.
measure::Workload::BaselineTimer sealing_baseline(Sealing sealing) {
  const std::uint64_t bytes = sealing.sizes.bytes();
  sealing.direction = ops::gcm::Direction::seal;
  sealing.sizes.length = std::min(sealing.sizes.length, MiB);
  sealing.sizes.count = bytes / sealing.sizes.length;
  return [sealing](double /*amount*/) {
    return measure::time_reference(sealing_reference(sealing), sealing.seed,
                                   static_cast<double>(sealing.sizes.bytes()));
  };
}

/// The host holds one piece of a message at a time, where a BatchWorkload would hold it thrice.
class LongMessages final : public measure::Workload {
 public:
  LongMessages(const Device& device, const Sealing& sealing,
               measure::BatchWorkload::Operation operation)
      : sealing_(sealing),
        operation_(std::move(operation)),
        in_(device, sealing.in_length() * sealing.sizes.count),
        out_(device, sealing.out_length() * sealing.sizes.count, sealing.seed),
        made_(device, sealed_piece_bytes),
        got_(device, sealed_piece_bytes) {
    each_piece(sealing.opens(), [&](std::uint64_t message, std::uint64_t at, ConstByteSpan piece) {
      const Stopwatch watch;
      in_.slice(message * sealing.in_length() + at, piece.size()).upload(piece);
      transfers_.upload_time += watch.elapsed().count();
    });
  }

  void launch(const Stream& stream) override { operation_(in_, out_.data(), stream); }
  void spoil_outputs(const Stream& stream) override { out_.spoil(stream); }

  results::Check check(const Stream& stream) override {
    stream.finish();
    results::Check check = measure::begin_check(sealing_reference(sealing_));
    check.checked = sealing_.sizes.count;
    check.stray_bytes = out_.stray_bytes();
    std::optional<std::uint64_t> last_wrong;
    each_piece(!sealing_.opens(),
               [&](std::uint64_t message, std::uint64_t at, ConstByteSpan right) {
                 const ByteSpan got = got_.bytes().first(right.size());
                 const Stopwatch watch;
                 out_.data().slice(message * sealing_.out_length() + at, got.size()).download(got);
                 transfers_.download_time += watch.elapsed().count();
                 if (last_wrong == message ||
                     std::equal(right.data(), right.data() + right.size(), got.data()))
                   return;
                 last_wrong = message;
                 if (++check.wrong <= results::Check::most_mismatches)
                   check.mismatches.push_back(mismatch_in(message, at, right, got));
               });
    return check;
  }

  [[nodiscard]] std::optional<results::Transfers> transfers() const override {
    if (!device::runs_kernels(in_.device().info())) return std::nullopt;
    return transfers_;
  }
  [[nodiscard]] BaselineTimer baseline() const override { return sealing_baseline(sealing_); }

 private:
  static results::Mismatch mismatch_in(std::uint64_t message, std::uint64_t at, ConstByteSpan right,
                                       ConstByteSpan got) {
    const auto first =
        static_cast<std::size_t>(std::ranges::mismatch(right, got).in1 - right.begin());
    const std::size_t shown = std::min<std::size_t>(right.size() - first, 16);
    return {static_cast<std::int64_t>(message), fmt::format("from byte {}", at + first),
            system::hex(right.subspan(first, shown)), system::hex(got.subspan(first, shown))};
  }

  /// Calls `visit(message, offset, piece)` on all the plaintext, or on all that OpenSSL makes of
  /// it.
  void each_piece(bool sealed, const auto& visit) const {
    const std::uint64_t length = sealing_.sizes.length;
    EvpGcm openssl(sealing_.key());
    for (std::uint64_t message = 0; message < sealing_.sizes.count; ++message) {
      openssl.begin(sealing_.nonces(message, 1).data());
      for (std::uint64_t at = 0; at < length; at += sealed_piece_bytes) {
        const ByteSpan piece = made_.bytes().first(std::min(sealed_piece_bytes, length - at));
        measure::random_fill_on_threads(sealing_.seed, measure::Use::input, message * length + at,
                                        piece);
        if (sealed) openssl.add(piece, piece.data());
        visit(message, at, piece);
      }
      if (!sealed) continue;
      openssl.end(made_.bytes().data());
      visit(message, length, made_.bytes().first(Sealing::tag_bytes));
    }
  }

  Sealing sealing_;
  measure::BatchWorkload::Operation operation_;
  Buffer in_;
  measure::GuardedBuffer out_;
  PinnedBuffer made_, got_;
  results::Transfers transfers_;
};

}  // namespace

Bytes Sealing::key() const { return measure::random_bytes(seed, measure::Use::key, key_bytes); }

Bytes Sealing::nonces(std::uint64_t first, std::uint64_t count) const {
  Bytes all(nonce_bytes * count);
  measure::random_fill(seed, measure::Use::counter, nonce_bytes * first, all);
  return all;
}

std::unique_ptr<measure::Workload> Sealing::workload(
    const Device& device, measure::BatchWorkload::Operation operation) const {
  if (sizes.length > sealed_piece_bytes) {
    measure::require_room(device.info(), (in_length() + out_length()) * sizes.count);
    return std::make_unique<LongMessages>(device, *this, std::move(operation));
  }
  measure::Reference reference = sealing_reference(*this);
  reference.baseline = sealing_baseline(*this);
  return std::make_unique<measure::BatchWorkload>(device, seed, std::move(reference),
                                                  std::move(operation));
}

}  // namespace kerngauge::suites
