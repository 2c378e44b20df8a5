// The class AESGCM: the checks on its messages, and what follows a wrong tag.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "device/operands.hpp"
#include "ops/gcm/cipher.hpp"

namespace kerngauge {
namespace {

using ops::gcm::Direction;
using Message = AESGCM::Message;

/// The kernels count messages and their stretches in 32 bits.
constexpr std::size_t most_messages = 1U << 30;

std::string failure_text(const std::vector<std::size_t>& failed, std::size_t count) {
  constexpr const char* why = "the key, the nonce, the associated data or the ciphertext is wrong";
  if (count == 1) return fmt::format("the tag does not match: {}", why);
  const std::span shown = std::span(failed).first(std::min<std::size_t>(failed.size(), 8));
  return fmt::format("the tags of {} of {} messages do not match (numbers {}{}): {}", failed.size(),
                     count, fmt::join(shown, ", "), shown.size() < failed.size() ? ", ..." : "",
                     why);
}

[[noreturn]] void refuse_message(AESGCM::Messages messages, std::size_t i, const std::string& why) {
  throw InvalidArgument(messages.size() == 1 ? why : fmt::format("message {}: {}", i, why));
}

/// A message reads its nonce and associated data before it writes, but other messages may write at
/// any time. With `rereads`, it also reads them again afterwards. The messages are in order.
void require_headers_apart(AESGCM::Messages messages, const device::Region& out,
                           std::uint64_t out_tag, bool rereads) {
  const auto written = [&](const Message& message) {
    return device::Region{out.memory, out.offset + message.to, message.size + out_tag};
  };
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (const ConstByteSpan bytes : {messages[i].nonce, messages[i].associated_data}) {
      const device::Region header = device::extent(bytes);
      if (!device::overlap(header, out)) continue;
      auto writer = std::ranges::partition_point(messages, [&](const Message& message) {
        return written(message).offset + written(message).size <= header.offset;
      });
      for (; writer != messages.end() && written(*writer).offset < header.offset + header.size;
           ++writer) {
        if (device::overlap(header, written(*writer)) && (rereads || &*writer != &messages[i]))
          refuse_message(messages, i,
                         "the nonce or the associated data would be overwritten; pass a copy");
      }
    }
  }
}

/// Returns whether the messages are done in place. Both regions are extents.
bool check_messages(AESGCM::Messages messages, const device::Region& in, const device::Region& out,
                    std::uint64_t in_tag, std::uint64_t out_tag) {
  if (messages.size() > most_messages) throw Unsupported("a batch takes up to 2^30 messages");
  const bool in_place = device::overlap(in, out);
  std::uint64_t end = 0;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const auto& [nonce, from, to, size, associated_data] = messages[i];
    const auto refuse = std::bind_front(refuse_message, messages, i);
    if (nonce.empty()) refuse("the nonce is empty; 12 bytes are usual");
    if (size > AESGCM::most_bytes)
      refuse(fmt::format("GCM takes up to 2^36 - 32 bytes, not {}", size));
    if (from > in.size || size + in_tag > in.size - from)
      refuse("it reaches past the end of the input");
    if (to > out.size || size + out_tag > out.size - to)
      refuse("it reaches past the end of the output");
    if (to < end) refuse("it starts before the end of the message before it");
    if (in_place && in.offset + from != out.offset + to)
      refuse("the input and the output overlap, so it must start at the same byte of both");
    end = to + size + (in_place ? in_tag + out_tag : out_tag);
  }
  // A decryption in place is undone by encrypting again, if its tag is wrong.
  require_headers_apart(messages, out, out_tag, in_place && in_tag != 0);
  return in_place;
}

void require_output_size(std::size_t actual, std::size_t needed) {
  if (actual == needed) return;
  throw InvalidArgument(fmt::format("the output has {} bytes, and must have {}", actual, needed));
}

void zero(ByteSpan out, const Message& message) {
  std::fill_n(out.data() + message.to, message.size, 0);
}
void zero(const Buffer& out, const Message& message, const Stream& stream) {
  stream.fill(out.slice(message.to, message.size), 0);
}

/// The memory is two spans, or two buffers and a stream.
void seal_all(const ops::gcm::Cipher& cipher, AESGCM::Messages messages, const auto& in,
              const auto& out, const auto&... stream) {
  check_messages(messages, device::extent(in), device::extent(out), 0, cipher.tag_bytes());
  if (!messages.empty()) cipher.prepare(Direction::seal, messages)->run(in, out, stream...);
}

void open_all(const ops::gcm::Cipher& cipher, AESGCM::Messages messages, const auto& in,
              const auto& out, const auto&... stream) {
  const bool in_place =
      check_messages(messages, device::extent(in), device::extent(out), cipher.tag_bytes(), 0);
  if (messages.empty()) return;
  const auto batch = cipher.prepare(Direction::open, messages);
  const auto clear = [&](AESGCM::Messages some) {
    for (const Message& message : some) zero(out, message, stream...);
    (stream.finish(), ...);
  };
  std::vector<std::size_t> failed;
  std::vector<Message> forged;
  AESGCM::Messages unproven = messages;
  try {
    batch->run(in, out, stream...);
    (stream.finish(), ...);
    const Bytes verdicts = batch->verdicts();
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (verdicts[i] == 0) continue;
      failed.push_back(i);
      forged.emplace_back(messages[i]).from = messages[i].to;
    }
    if (failed.empty()) return;
    unproven = forged;
    if (in_place) cipher.prepare(Direction::restore, forged)->run(out, out, stream...);
  } catch (...) {
    if (batch->has_written()) clear(unproven);
    throw;
  }
  clear(in_place ? AESGCM::Messages() : unproven);
  throw InvalidTag(std::move(failed), messages.size());
}

}  // namespace

InvalidTag::InvalidTag(std::vector<std::size_t> failed, std::size_t count)
    : Error(failure_text(failed, count)),
      failed_(std::make_shared<const std::vector<std::size_t>>(std::move(failed))) {}

AESGCM::AESGCM(ConstByteSpan key, const Device& device, std::size_t tag_bytes)
    : cipher_(ops::gcm::Cipher::make(device, key, tag_bytes)) {}

const Device& AESGCM::device() const { return cipher_->device(); }
std::size_t AESGCM::tag_bytes() const { return cipher_->tag_bytes(); }

std::size_t AESGCM::plain_size(std::size_t sealed_size) const {
  if (sealed_size >= tag_bytes()) return sealed_size - tag_bytes();
  throw InvalidArgument(fmt::format("the input has {} bytes, which is shorter than its tag of {}",
                                    sealed_size, tag_bytes()));
}

Bytes AESGCM::encrypt(ConstByteSpan nonce, ConstByteSpan plain,
                      ConstByteSpan associated_data) const {
  Bytes sealed(plain.size() + tag_bytes());
  encrypt(nonce, plain, associated_data, sealed);
  return sealed;
}

void AESGCM::encrypt(ConstByteSpan nonce, ConstByteSpan plain, ConstByteSpan associated_data,
                     ByteSpan sealed) const {
  require_output_size(sealed.size(), plain.size() + tag_bytes());
  encrypt_many(std::array{Message{nonce, 0, 0, plain.size(), associated_data}}, plain, sealed);
}

void AESGCM::encrypt(ConstByteSpan nonce, const Buffer& plain, ConstByteSpan associated_data,
                     const Buffer& sealed, const std::optional<Stream>& stream) const {
  require_output_size(sealed.size(), plain.size() + tag_bytes());
  encrypt_many(std::array{Message{nonce, 0, 0, plain.size(), associated_data}}, plain, sealed,
               stream);
}

void AESGCM::encrypt_many(Messages messages, ConstByteSpan plain, ByteSpan sealed) const {
  seal_all(*cipher_, messages, plain, sealed);
}

void AESGCM::encrypt_many(Messages messages, const Buffer& plain, const Buffer& sealed,
                          const std::optional<Stream>& stream) const {
  seal_all(*cipher_, messages, plain, sealed,
           device::checked_stream(device(), plain, sealed, stream));
}

Bytes AESGCM::decrypt(ConstByteSpan nonce, ConstByteSpan sealed,
                      ConstByteSpan associated_data) const {
  Bytes plain(plain_size(sealed.size()));
  decrypt(nonce, sealed, associated_data, plain);
  return plain;
}

void AESGCM::decrypt(ConstByteSpan nonce, ConstByteSpan sealed, ConstByteSpan associated_data,
                     ByteSpan plain) const {
  require_output_size(plain.size(), plain_size(sealed.size()));
  decrypt_many(std::array{Message{nonce, 0, 0, plain.size(), associated_data}}, sealed, plain);
}

void AESGCM::decrypt(ConstByteSpan nonce, const Buffer& sealed, ConstByteSpan associated_data,
                     const Buffer& plain, const std::optional<Stream>& stream) const {
  require_output_size(plain.size(), plain_size(sealed.size()));
  decrypt_many(std::array{Message{nonce, 0, 0, plain.size(), associated_data}}, sealed, plain,
               stream);
}

void AESGCM::decrypt_many(Messages messages, ConstByteSpan sealed, ByteSpan plain) const {
  open_all(*cipher_, messages, sealed, plain);
}

void AESGCM::decrypt_many(Messages messages, const Buffer& sealed, const Buffer& plain,
                          const std::optional<Stream>& stream) const {
  open_all(*cipher_, messages, sealed, plain,
           device::checked_stream(device(), sealed, plain, stream));
}

}  // namespace kerngauge
