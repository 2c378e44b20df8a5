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

void require(bool succeeded) {
  if (!succeeded) throw DeviceError("OpenSSL refuses this cipher; its FIPS mode may be on");
}

const EVP_CIPHER* evp_cipher(Family family, std::size_t key_bytes, Mode mode) {
  if (family == Family::des) return key_bytes == 16 ? EVP_des_ede_ecb() : EVP_des_ede3_ecb();
  const bool ctr = mode == Mode::ctr;
  if (key_bytes == 16) return ctr ? EVP_aes_128_ctr() : EVP_aes_128_ecb();
  if (key_bytes == 24) return ctr ? EVP_aes_192_ctr() : EVP_aes_192_ecb();
  return ctr ? EVP_aes_256_ctr() : EVP_aes_256_ecb();
}

void single_des(ConstByteSpan key, Mode mode, ConstByteSpan in, ByteSpan out) {
  const auto block_at = [](const std::uint8_t* bytes) {
    return reinterpret_cast<DES_cblock*>(const_cast<std::uint8_t*>(bytes));
  };
  DES_key_schedule schedule;
  DES_set_key_unchecked(block_at(key.data()), &schedule);
  for (std::size_t at = 0; at < in.size(); at += sizeof(DES_cblock)) {
    DES_ecb_encrypt(block_at(&in[at]), block_at(&out[at]), &schedule,
                    mode == Mode::decrypt ? DES_DECRYPT : DES_ENCRYPT);
  }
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

void cipher(Family family, ConstByteSpan key, Mode mode, const Counter& counter, ConstByteSpan in,
            ByteSpan out) {
  if (family == Family::des && key.size() == 8) {
    single_des(key, mode, in, out);
    return;
  }
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  require(context &&
          EVP_CipherInit_ex(context.get(), evp_cipher(family, key.size(), mode), nullptr,
                            key.data(), counter.data(), mode == Mode::decrypt ? 0 : 1) == 1);
  EVP_CIPHER_CTX_set_padding(context.get(), 0);
  for (std::size_t at = 0; at < in.size(); at += GiB) {  // EVP counts bytes in an int.
    const int size = static_cast<int>(std::min<std::size_t>(GiB, in.size() - at));
    int written = 0;
    require(EVP_CipherUpdate(context.get(), &out[at], &written, &in[at], size) == 1 &&
            written == size);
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
