#include "suites/cipher/gcm_benchmarks.hpp"

#include <fmt/format.h>

#include <kerngauge/error.hpp>

#include "ops/gcm/cipher.hpp"
#include "suites/cipher/sealing.hpp"
#include "suites/launch_axes.hpp"
#include "suites/messages.hpp"
#include "suites/rehearsed.hpp"

namespace kerngauge::suites {
namespace {

using ops::gcm::Direction;

/// The host keeps about 200 bytes for each message of a row.
constexpr std::uint64_t most_messages = 1U << 24;

/// The row's messages on a device. Their nonces are uploaded by the first launch, which is not
/// timed.
struct PreparedMessages {
  PreparedMessages(const Device& device, const Sealing& sealing, const ops::gf2n::Tuning& tuning)
      : cipher(ops::gcm::Cipher::make(device, sealing.key(), Sealing::tag_bytes, tuning)),
        nonces(sealing.nonces(0, sealing.sizes.count)) {
    for (std::uint64_t i = 0; i < sealing.sizes.count; ++i) {
      messages.push_back(
          {ConstByteSpan(nonces).subspan(i * Sealing::nonce_bytes, Sealing::nonce_bytes),
           i * sealing.in_length(), i * sealing.out_length(), sealing.sizes.length});
    }
    batch = cipher->prepare(sealing.direction, messages);
  }

  std::shared_ptr<const ops::gcm::Cipher> cipher;
  Bytes nonces;
  std::vector<AESGCM::Message> messages;
  std::unique_ptr<ops::gcm::Batch> batch;
};

/// A decryption must also have accepted every tag.
class GcmWorkload final : public measure::Workload {
 public:
  GcmWorkload(const Device& device, const Sealing& sealing, const ops::gf2n::Tuning& tuning)
      : opens_(sealing.opens()),
        prepared_(device, sealing, tuning),
        data_(sealing.workload(device,
                               [this](const Buffer& in, const Buffer& out, const Stream& stream) {
                                 prepared_.batch->run(in, out, stream);
                               })) {}

  void launch(const Stream& stream) override { data_->launch(stream); }
  void spoil_outputs(const Stream& stream) override { data_->spoil_outputs(stream); }
  results::Check check(const Stream& stream) override { return data_->check(stream); }
  void annotate(results::Row& row) const override {
    if (!opens_ || row.message) return;
    const auto refused = std::ranges::count_if(prepared_.batch->verdicts(), std::identity());
    if (refused != 0) row.message = fmt::format("{} right tags were refused", refused);
  }
  [[nodiscard]] std::optional<results::Transfers> transfers() const override {
    return data_->transfers();
  }
  [[nodiscard]] BaselineTimer baseline() const override { return data_->baseline(); }

 private:
  bool opens_;
  PreparedMessages prepared_;
  std::unique_ptr<measure::Workload> data_;
};

ops::gf2n::Tuning gcm_tuning(const Params& params) {
  ops::gf2n::Tuning tuning{.shape = shape_from(params)};
  if (results::says(params, "clmul", "off")) tuning.clmul = false;
  return tuning;
}

measure::Work gcm_work(std::size_t key_bytes, Direction direction, const DeviceInfo& device,
                       const Params& params) {
  const Sealing sealing{key_bytes, direction, MessageSizes(params), 0};
  const MessageSizes& sizes = sealing.sizes;
  if (results::says(params, "clmul", "on") && !device.carryless_multiply)
    throw Unsupported(fmt::format("{} has no clmad", device.id));
  if (sizes.length > AESGCM::most_bytes)
    throw Unsupported("GCM takes messages of up to 2^36 - 32 bytes");
  if (sizes.count > most_messages) throw Unsupported("a row takes up to 2^24 messages");
  if (sizes.bytes() > device.max_buffer_bytes)
    throw OutOfMemory(
        fmt::format("{} cannot hold {} bytes in one buffer", device.id, sizes.bytes()));
  measure::Work work{static_cast<double>(sizes.bytes()), "B/s"};
  ops::gf2n::Tuning tuning = gcm_tuning(params);
  tuning.clmul = tuning.clmul.value_or(device.carryless_multiply);
  add_rehearsed_launches(work, device, 2 * work.amount, [&](const Device& stand_in) {
    const Buffer data(stand_in, 0);
    PreparedMessages(stand_in, sealing, tuning)
        .batch->run(data, data, Stream::default_of(stand_in));
  });
  return work;
}

Benchmark declare_gcm(std::size_t key_bytes, Direction direction) {
  const char* const verb = direction == Direction::seal ? "encrypt" : "decrypt";
  std::vector<Axis> axes = message_axes();
  axes.push_back(one_of("clmul", {"auto", "off", "on"}, On::kernels));
  return {
      .name = fmt::format("cipher/aes-{}-gcm-{}", 8 * key_bytes, verb),
      .summary =
          fmt::format("AES-{}-GCM {}ion of `bytes`, in messages of `length`", 8 * key_bytes, verb),
      .axes = with_launch_axes(std::move(axes)),
      .sweep = message_sweep,
      .work = std::bind_front(gcm_work, key_bytes, direction),
      .prepare = [=](const Device& device, const Params& params, std::uint64_t seed) {
        return std::make_unique<GcmWorkload>(
            device, Sealing{key_bytes, direction, MessageSizes(params), seed}, gcm_tuning(params));
      }};
}

}  // namespace

Catalog gcm_benchmarks() {
  return {declare_gcm(16, Direction::seal), declare_gcm(16, Direction::open),
          declare_gcm(32, Direction::seal), declare_gcm(32, Direction::open)};
}

}  // namespace kerngauge::suites
