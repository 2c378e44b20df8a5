// A user's program on `cpu`, in a process of its own so that its threads and memory can be counted.
#include <sys/resource.h>

#include <filesystem>
#include <iostream>
#include <kerngauge/kerngauge.hpp>

namespace {

using namespace kerngauge;

/// Every operation, on `size` bytes. At most one result is alive at a time.
void call_everything(const Device& cpu, ByteSpan in, ByteSpan out, const GF2nArray& a) {
  const Bytes key(16, 1);
  AES(key, cpu).ctr(in, key, out);
  DES(key, cpu).encrypt_ecb(in, out);
  Hasher(HashAlgorithm::sha256, cpu, 16).hash(in, 16, out);
  const GF2nArray one = a.part(0, 1);
  std::size_t sizes = (a * a).size();
  sizes += (a + one).size();
  sizes += a.pow(-5).size();
  const GF2nArray& divisor = a;
  sizes += (a / divisor).size();
  sizes += a.inverse().size();
  sizes += a.sqrt().size();
  sizes += a.trace().size();
  sizes += a.dot(a).size();
  sizes += a.evaluate(one).size();
  sizes += a.field().reduce(a.buffer(), 32 / (a.size() == 1 ? 2 : 1)).size();
  if (sizes == 0) throw Error("nothing was computed");
}

long peak_mib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

int run(bool large) {
  const Device cpu("cpu");
  const long spare_mib = 8 + 4L * cpu.info().compute_units;
  const long mib = 4 * spare_mib;
  Bytes in(large ? static_cast<std::size_t>(mib) << 20 : 16, 3);
  Bytes out(in.size(), 1);
  const GF2nArray a = GF2n(128, cpu).from_bytes(in);
  const long before = peak_mib();
  call_everything(cpu, in, out, a);
  if (large) {
    std::cout << peak_mib() - before << " MiB more, for results of " << mib << "\n";
    return peak_mib() - before <= mib + spare_mib ? 0 : 1;
  }
  std::cout << std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"))
            << " thread\n";
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run(count > 1 && arguments[1] == std::string("large"));
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 2;
  }
}
