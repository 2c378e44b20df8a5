// Encrypts on the best device, and hashes the result where it lies.
#include <exception>
#include <iostream>
#include <kerngauge/kerngauge.hpp>

namespace kg = kerngauge;

int main() try {
  const kg::Device device;  // The best GPU, else the CPU. Or kg::Device("opencl:0").
  const kg::Bytes key(32, 0x2b);
  const kg::Counter iv{};
  const kg::Bytes text(1 << 20, 'k');

  // On host memory, a call returns its result.
  const kg::AES aes(key, device);
  const kg::Bytes secret = aes.ctr(text, iv);

  // On buffers, calls queue up and the data stays on the device.
  const kg::Hasher sha256(kg::HashAlgorithm::sha256, device);
  const kg::Buffer pages(device, text);
  const kg::Buffer digests(device, text.size() / 4096 * sha256.digest_size());
  aes.ctr(pages, iv, pages);
  sha256.hash(pages, 4096, digests);

  const kg::Bytes first_page(secret.begin(), secret.begin() + 4096);
  const bool agree = digests.slice(0, 32).download() == kg::hash_many("sha256", {first_page})[0];
  std::cout << device.info().name << (agree ? ": both ways agree\n" : ": they differ\n");
  return agree ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
