#include "ops/openssl.hpp"

// EVP has single DES only in a provider that may be missing, and is six times slower than the
// low-level calls on short messages.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/des.h>
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/modes.h>
#include <openssl/sha.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstring>
#include <kerngauge/error.hpp>

#include "system/sizes.hpp"

namespace kerngauge::ops::openssl {
namespace {

#ifdef KERNGAUGE_OWN_OPENSSL
/// A private copy of OpenSSL would look for its settings in a folder of the machine that built it.
[[gnu::constructor]] void ignore_settings() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}
#endif

void require(bool succeeded) {
  if (!succeeded) throw DeviceError("OpenSSL refuses this cipher; its FIPS mode may be on");
}

const EVP_CIPHER* evp_cipher(std::size_t key_bytes, Mode mode) {
  const bool ctr = mode == Mode::ctr;
  if (key_bytes == 16) return ctr ? EVP_aes_128_ctr() : EVP_aes_128_ecb();
  if (key_bytes == 24) return ctr ? EVP_aes_192_ctr() : EVP_aes_192_ecb();
  return ctr ? EVP_aes_256_ctr() : EVP_aes_256_ecb();
}

const EVP_CIPHER* evp_gcm(std::size_t key_bytes) {
  if (key_bytes == 16) return EVP_aes_128_gcm();
  return key_bytes == 24 ? EVP_aes_192_gcm() : EVP_aes_256_gcm();
}

using Context = std::shared_ptr<EVP_CIPHER_CTX>;

Context new_context() {
  Context context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  require(context != nullptr);
  return context;
}

Context keyed_context(const EVP_CIPHER* cipher, ConstByteSpan key, bool encrypts = true) {
  Context context = new_context();
  require(EVP_CipherInit_ex(context.get(), cipher, nullptr, key.data(), nullptr, encrypts) == 1);
  return context;
}

Context copy_of(const EVP_CIPHER_CTX& context) {
  Context copy = new_context();
  require(EVP_CIPHER_CTX_copy(copy.get(), &context) == 1);
  return copy;
}

/// With no `out`, GCM takes the bytes as associated data.
void update(EVP_CIPHER_CTX* context, ConstByteSpan in, std::uint8_t* out) {
  for (std::size_t at = 0; at < in.size(); at += GiB) {  // EVP counts bytes in an int.
    const int size = static_cast<int>(std::min<std::size_t>(GiB, in.size() - at));
    int written = 0;
    require(EVP_CipherUpdate(context, out == nullptr ? nullptr : out + at, &written, &in[at],
                             size) == 1 &&
            written == size);
  }
}

/// A context changes as it runs, so each call works on a copy.
auto keyed_aes(ConstByteSpan key) {
  std::array<Context, 3> by_mode;
  for (const Mode mode : {Mode::encrypt, Mode::decrypt, Mode::ctr}) {
    const Context& context = by_mode[static_cast<std::size_t>(mode)] =
        keyed_context(evp_cipher(key.size(), mode), key, mode != Mode::decrypt);
    EVP_CIPHER_CTX_set_padding(context.get(), 0);
  }
  return [by_mode](Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) {
    const Context own = copy_of(*by_mode[static_cast<std::size_t>(mode)]);
    if (mode == Mode::ctr)
      require(EVP_CipherInit_ex(own.get(), nullptr, nullptr, nullptr, counter.data(), 1) == 1);
    update(own.get(), in, out.data());
  };
}

/// What OpenSSL's GCM calls for its stream of keys. An exception must not pass through C.
struct GcmCounting {
  static void blocks(const unsigned char* in, unsigned char* out, std::size_t count,
                     const void* self, const unsigned char first[16]) {
    const auto& counting = *static_cast<const GcmCounting*>(self);
    Counter counter;
    std::memcpy(counter.data(), first, counter.size());
    while (count != 0) {  // Only the counter's last 32 bits count.
      const std::uint32_t low = boost::endian::load_big_u32(&counter[12]);
      const std::size_t now = std::min({count, (std::size_t{1} << 32) - low, MiB});
      int written = 0;
      counting.failed |=
          EVP_CipherInit_ex(counting.context, nullptr, nullptr, nullptr, counter.data(), 1) != 1 ||
          EVP_CipherUpdate(counting.context, out, &written, in, static_cast<int>(16 * now)) != 1;
      boost::endian::store_big_u32(&counter[12], static_cast<std::uint32_t>(low + now));
      in += 16 * now;
      out += 16 * now;
      count -= now;
    }
  }

  static void block(const unsigned char in[16], unsigned char out[16], const void* self) {
    blocks(Counter{}.data(), out, 1, self, in);
  }

  EVP_CIPHER_CTX* context;
  mutable bool failed = false;
};

/// EVP's GCM is the faster, but takes nonces of at most 128 bytes. So it gets only the usual ones.
constexpr std::size_t usual_nonce_bytes = 12;

void run_usual_gcm(EVP_CIPHER_CTX* gcm, bool opens, ConstByteSpan nonce,
                   ConstByteSpan associated_data, ConstByteSpan in, ByteSpan out) {
  require(EVP_CipherInit_ex(gcm, nullptr, nullptr, nullptr, nonce.data(), !opens) == 1);
  update(gcm, associated_data, nullptr);
  update(gcm, in, out.data());
}

/// Returns the whole tag.
Counter run_any_gcm(const EVP_CIPHER_CTX& keyed_ctr, bool opens, ConstByteSpan nonce,
                    ConstByteSpan associated_data, ConstByteSpan in, ByteSpan out) {
  const Context own = copy_of(keyed_ctr);
  GcmCounting counting{own.get()};
  const std::shared_ptr<GCM128_CONTEXT> gcm(CRYPTO_gcm128_new(&counting, GcmCounting::block),
                                            CRYPTO_gcm128_release);
  require(gcm != nullptr);
  CRYPTO_gcm128_setiv(gcm.get(), nonce.data(), nonce.size());
  const auto run = opens ? CRYPTO_gcm128_decrypt_ctr32 : CRYPTO_gcm128_encrypt_ctr32;
  require(CRYPTO_gcm128_aad(gcm.get(), associated_data.data(), associated_data.size()) == 0 &&
          run(gcm.get(), in.data(), out.data(), in.size(), GcmCounting::blocks) == 0 &&
          !counting.failed);
  Counter tag;
  CRYPTO_gcm128_tag(gcm.get(), tag.data(), tag.size());
  return tag;
}

DES_cblock* block_at(const std::uint8_t* bytes) {
  return reinterpret_cast<DES_cblock*>(const_cast<std::uint8_t*>(bytes));
}

auto keyed_des(ConstByteSpan key) {
  std::array<DES_key_schedule, 3> schedules{};
  for (std::size_t i = 0; i < 3; ++i)
    DES_set_key_unchecked(block_at(&key[8 * i % key.size()]), &schedules[i]);
  // OpenSSL only reads a schedule, but does not declare so.
  return [schedules, single = key.size() == 8](Mode mode, const Counter& /*counter*/,
                                               ConstByteSpan in, ByteSpan out) mutable {
    const int direction = mode == Mode::decrypt ? DES_DECRYPT : DES_ENCRYPT;
    auto& [first, second, third] = schedules;
    for (std::size_t at = 0; at < in.size(); at += sizeof(DES_cblock)) {
      if (single) {
        DES_ecb_encrypt(block_at(&in[at]), block_at(&out[at]), &first, direction);
      } else {
        DES_ecb3_encrypt(block_at(&in[at]), block_at(&out[at]), &first, &second, &third, direction);
      }
    }
  };
}

template <class State, auto Init, auto Update, auto Final>
void digest_of(ConstByteSpan message, std::uint8_t* digest) {
  State state;
  Init(&state);
  Update(&state, message.data(), message.size());
  Final(digest, &state);
}

}  // namespace

std::string version() { return std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING); }

KeyedCipher::KeyedCipher(Family family, ConstByteSpan key) {
  if (family == Family::aes) {
    run_ = keyed_aes(key);
  } else {
    run_ = keyed_des(key);
  }
}

KeyedGcm::KeyedGcm(ConstByteSpan key)
    : gcm_(keyed_context(evp_gcm(key.size()), key)),
      counting_(keyed_context(evp_cipher(key.size(), Mode::ctr), key)) {}

KeyedGcm::KeyedGcm(const KeyedGcm& other)
    : gcm_(copy_of(*other.gcm_)), counting_(other.counting_) {}

Counter KeyedGcm::seal(ConstByteSpan nonce, ConstByteSpan associated_data, ConstByteSpan in,
                       ByteSpan out) {
  if (nonce.size() != usual_nonce_bytes)
    return run_any_gcm(*counting_, false, nonce, associated_data, in, out);
  run_usual_gcm(gcm_.get(), false, nonce, associated_data, in, out);
  Counter tag{};
  int written = 0;
  require(EVP_CipherFinal_ex(gcm_.get(), tag.data(), &written) == 1 &&
          EVP_CIPHER_CTX_ctrl(gcm_.get(), EVP_CTRL_GCM_GET_TAG, sizeof tag, tag.data()) == 1);
  return tag;
}

bool KeyedGcm::open(ConstByteSpan nonce, ConstByteSpan associated_data, ConstByteSpan in,
                    ByteSpan out, ConstByteSpan tag) {
  if (nonce.size() != usual_nonce_bytes)
    return !differ(tag, run_any_gcm(*counting_, true, nonce, associated_data, in, out));
  run_usual_gcm(gcm_.get(), true, nonce, associated_data, in, out);
  Counter given{};
  std::ranges::copy(tag, given.begin());
  require(EVP_CIPHER_CTX_ctrl(gcm_.get(), EVP_CTRL_GCM_SET_TAG, static_cast<int>(tag.size()),
                              given.data()) == 1);
  int written = 0;
  return EVP_CipherFinal_ex(gcm_.get(), given.data(), &written) == 1;
}

bool differ(ConstByteSpan a, ConstByteSpan b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) != 0;
}

void hash(HashAlgorithm algorithm, ConstByteSpan message, ByteSpan digest) {
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> whole{};
  std::uint8_t* to = digest.size() == digest_size(algorithm) ? digest.data() : whole.data();
  switch (algorithm) {
    case HashAlgorithm::md5:
      digest_of<MD5_CTX, MD5_Init, MD5_Update, MD5_Final>(message, to);
      break;
    case HashAlgorithm::sha1:
      digest_of<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>(message, to);
      break;
    case HashAlgorithm::sha256:
      digest_of<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>(message, to);
      break;
    case HashAlgorithm::blake3:
      throw Unsupported("OpenSSL has no BLAKE3");
  }
  if (to == whole.data()) std::memcpy(digest.data(), to, digest.size());
}

}  // namespace kerngauge::ops::openssl
