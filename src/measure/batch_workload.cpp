#include "measure/batch_workload.hpp"

#include <kerngauge/error.hpp>
#include <mutex>

#include "measure/baseline.hpp"
#include "measure/random_data.hpp"
#include "system/memory.hpp"
#include "system/text.hpp"
#include "system/threads.hpp"

namespace kerngauge::measure {
namespace {

/// Small enough to stay in a core's cache from being made to being compared.
constexpr std::uint64_t piece_bytes = 64 * KiB;

/// Some devices grant memory that they do not have, and fail only when it is touched.
Reference fitting(const DeviceInfo& device, Reference reference) {
  const std::uint64_t needed = reference.input_bytes() + reference.output.total_bytes;
  const std::uint64_t room = device.is_gpu
                                 ? device.memory_bytes
                                 : std::min(device.memory_bytes, system::available_memory());
  if (needed > room) {
    throw OutOfMemory(fmt::format("input and output take {} bytes, and {} has room for {}", needed,
                                  device.id, room));
  }
  return reference;
}

std::string shown(ConstByteSpan bytes) {
  constexpr std::size_t most = 64;
  return bytes.size() <= most ? system::hex(bytes) : system::hex(bytes.first(most)) + "...";
}

void make_input(const Reference& reference, std::uint64_t seed, unsigned operand,
                std::uint64_t first, ByteSpan items) {
  if (reference.fill) return reference.fill(operand, first, items);
  random_fill(seed, Use::input, operand * reference.pitch() + first * reference.input.item_bytes,
              items);
}

/// The differences among `count` items from `first` on.
results::Check compare(const Reference& reference, std::uint64_t seed, std::uint64_t first,
                       std::uint64_t count, ConstByteSpan got) {
  const std::uint64_t size = reference.input.bytes(first, count);
  Bytes input(reference.operands * size);
  Bytes expected(got.size());
  const auto operand = [&](unsigned index) { return ByteSpan(input).subspan(index * size, size); };
  for (unsigned k = 0; k < reference.operands; ++k)
    make_input(reference, seed, k, first, operand(k));
  reference.compute(first, input, expected);
  results::Check found{.checked = count};
  if (std::equal(expected.begin(), expected.end(), got.data())) return found;
  for (std::uint64_t i = first; i < first + count; ++i) {
    const auto right = reference.output.in(ConstByteSpan(expected), first, i, 1);
    const auto actual = reference.output.in(got, first, i, 1);
    if (std::ranges::equal(right, actual) || ++found.wrong > results::Check::most_mismatches)
      continue;
    std::vector<std::string> inputs;
    for (unsigned k = 0; k < reference.operands; ++k) {
      inputs.push_back(shown(reference.input.in(operand(k), first, i, 1)));
    }
    found.mismatches.push_back({static_cast<std::int64_t>(i),
                                fmt::to_string(fmt::join(inputs, " ")), shown(right),
                                shown(actual)});
  }
  return found;
}

void merge(results::Check& total, const results::Check& part) {
  total.checked += part.checked;
  total.wrong += part.wrong;
  auto& all = total.mismatches;
  all.insert(all.end(), part.mismatches.begin(), part.mismatches.end());
  std::ranges::sort(all, {}, &results::Mismatch::index);
  all.resize(std::min(all.size(), results::Check::most_mismatches));
}

}  // namespace

void BatchWorkload::each_chunk(const auto& visit) const {
  const std::uint64_t count = reference_.output.count();
  for (std::uint64_t first = 0; first < count; first += chunk_items_) {
    visit(first, std::min(chunk_items_, count - first));
  }
}

BatchWorkload::BatchWorkload(const Device& device, std::uint64_t seed, Reference reference,
                             Operation operation)
    : seed_(seed),
      reference_(fitting(device.info(), std::move(reference))),
      operation_(std::move(operation)),
      in_(device, reference_.input_bytes()),
      out_(device, reference_.output.total_bytes, seed),
      chunk_items_(reference_.items_in(2 * MiB * system::thread_count())),
      staging_(device, std::max(reference_.input.bytes(0, chunk_items_),
                                reference_.output.bytes(0, chunk_items_))) {
  each_chunk([&](std::uint64_t first, std::uint64_t count) {
    const std::uint64_t offset = first * reference_.input.item_bytes;
    const ByteSpan chunk = staging_.bytes().first(reference_.input.bytes(first, count));
    for (unsigned operand = 0; operand < reference_.operands; ++operand) {
      system::in_parallel(count, reference_.items_in(piece_bytes), [&](auto at, auto n) {
        make_input(reference_, seed_, operand, first + at,
                   reference_.input.in(chunk, first, first + at, n));
      });
      const Stopwatch watch;
      reference_.operand(in_, operand).slice(offset, chunk.size()).upload(chunk);
      transfers_.upload_time += watch.elapsed().count();
    }
  });
}

results::Check BatchWorkload::check(const Stream& stream) {
  stream.finish();
  const Items& output = reference_.output;
  results::Check check{.reference = reference_.name,
                       .total = output.count(),
                       .stray_bytes = out_.stray_bytes(),
                       .scope = reference_.scope,
                       .distinct = reference_.distinct};
  std::mutex mutex;
  each_chunk([&](std::uint64_t origin, std::uint64_t count) {
    const ByteSpan chunk = staging_.bytes().first(output.bytes(origin, count));
    const Stopwatch watch;
    out_.data().slice(origin * output.item_bytes, chunk.size()).download(chunk);
    transfers_.download_time += watch.elapsed().count();
    system::in_parallel(count, reference_.items_in(piece_bytes), [&](auto at, auto n) {
      const auto got = output.in(chunk, origin, origin + at, n);
      const results::Check part = compare(reference_, seed_, origin + at, n, got);
      const std::scoped_lock lock(mutex);
      merge(check, part);
    });
  });
  return check;
}

std::optional<results::Transfers> BatchWorkload::transfers() const {
  if (in_.device().info().api == Api::cpu) return std::nullopt;
  return transfers_;
}

Workload::BaselineTimer BatchWorkload::baseline() const {
  if (reference_.baseline) return reference_.baseline;
  return [reference = reference_, seed = seed_](double amount) {
    return time_reference(reference, seed, amount);
  };
}

}  // namespace kerngauge::measure
