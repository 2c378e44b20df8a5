#include "ops/openssl.hpp"

// EVP has single DES only in a provider that may be missing, and is six times slower than the
// low-level calls on short messages.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/des.h>
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <algorithm>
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

using Context = std::shared_ptr<EVP_CIPHER_CTX>;

Context new_context() {
  Context context(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  require(context != nullptr);
  return context;
}

/// A context changes as it runs, so each call works on a copy.
auto keyed_aes(ConstByteSpan key) {
  std::array<Context, 3> by_mode;
  for (const Mode mode : {Mode::encrypt, Mode::decrypt, Mode::ctr}) {
    const Context& context = by_mode[static_cast<std::size_t>(mode)] = new_context();
    require(EVP_CipherInit_ex(context.get(), evp_cipher(key.size(), mode), nullptr, key.data(),
                              nullptr, mode == Mode::decrypt ? 0 : 1) == 1);
    EVP_CIPHER_CTX_set_padding(context.get(), 0);
  }
  return [by_mode](Mode mode, const Counter& counter, ConstByteSpan in, ByteSpan out) {
    const Context own = new_context();
    require(EVP_CIPHER_CTX_copy(own.get(), by_mode[static_cast<std::size_t>(mode)].get()) == 1);
    if (mode == Mode::ctr)
      require(EVP_CipherInit_ex(own.get(), nullptr, nullptr, nullptr, counter.data(), 1) == 1);
    for (std::size_t at = 0; at < in.size(); at += GiB) {  // EVP counts bytes in an int.
      const int size = static_cast<int>(std::min<std::size_t>(GiB, in.size() - at));
      int written = 0;
      require(EVP_CipherUpdate(own.get(), &out[at], &written, &in[at], size) == 1 &&
              written == size);
    }
  };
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
  }
  if (to == whole.data()) std::memcpy(digest.data(), to, digest.size());
}

}  // namespace kerngauge::ops::openssl
