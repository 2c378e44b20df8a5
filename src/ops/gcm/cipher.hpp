// GCM with its key on a device, for messages that the caller has checked.
#pragma once

#include <kerngauge/gcm.hpp>

#include "ops/gcm/ghash.hpp"
#include "ops/gf2n/engine.hpp"
#include "ops/openssl.hpp"

namespace kerngauge::ops::gcm {

/// `restore` encrypts and writes no tag, which takes back a decryption in place.
enum class Direction : std::uint8_t { seal, open, restore };

/// Some messages, which are ready to be run. Keep the cipher and the messages alive meanwhile.
class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  virtual ~Batch() = default;

  virtual void run(const Buffer& in, const Buffer& out, const Stream& stream) = 0;
  /// It returns when its work is done.
  virtual void run(ConstByteSpan in, ByteSpan out) = 0;
  /// For each message that was opened, zero if its tag was right. Finish the stream first.
  [[nodiscard]] virtual Bytes verdicts() const = 0;
  /// Whether `run` has got as far as writing to its output, even if it then threw.
  [[nodiscard]] bool has_written() const { return has_written_; }

 protected:
  void begin_writing() { has_written_ = true; }

 private:
  bool has_written_ = false;
};

class Cipher {
 public:
  /// Throws InvalidArgument for a key or a tag of a wrong size.
  static std::shared_ptr<const Cipher> make(const Device& device, ConstByteSpan key,
                                            std::size_t tag_bytes, const gf2n::Tuning& tuning = {});

  Cipher(Device device, ConstByteSpan key, std::size_t tag_bytes);
  Cipher(const Cipher&) = delete;
  Cipher& operator=(const Cipher&) = delete;
  virtual ~Cipher() = default;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::size_t tag_bytes() const { return tag_bytes_; }
  [[nodiscard]] const Ghash& ghash() const { return ghash_; }

  /// There is at least one message.
  [[nodiscard]] virtual std::unique_ptr<Batch> prepare(Direction direction,
                                                       AESGCM::Messages messages) const = 0;

 private:
  Device device_;
  std::size_t tag_bytes_;
  Ghash ghash_;
};

std::shared_ptr<const Cipher> make_native_gcm(const Device& device, ConstByteSpan key,
                                              std::size_t tag_bytes);
std::shared_ptr<const Cipher> make_gcm_kernel(const Device& device, ConstByteSpan key,
                                              std::size_t tag_bytes, const gf2n::Tuning& tuning);

}  // namespace kerngauge::ops::gcm
