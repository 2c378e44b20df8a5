// Copies from one GPU's memory to another's.
#include <kerngauge/error.hpp>

#include "device/registry.hpp"
#include "measure/batch_workload.hpp"
#include "measure/comparison.hpp"
#include "suites/link/link.hpp"

namespace kerngauge::suites {
namespace {

using results::number;

const std::vector<DeviceInfo>& gpus() { return device::survey(Api::cuda).devices; }

/// `compile` plans for GPUs that are not there.
bool has_a_peer(const DeviceInfo& device) {
  return device.id.starts_with("cuda:") && gpus().size() > 1;
}

std::uint64_t next_gpu(const DeviceInfo& device, const Params& /*params*/) {
  if (!has_a_peer(device)) return 0;
  const auto own = static_cast<std::size_t>(std::ranges::find(gpus(), device.id, &DeviceInfo::id) -
                                            gpus().begin());
  return static_cast<std::uint64_t>(device::ordinal_of(gpus()[(own + 1) % gpus().size()]));
}

Device source_of(const DeviceInfo& device, const Params& params) {
  const std::string id = fmt::format("cuda:{}", number(params, "from"));
  if (!has_a_peer(device)) throw Unsupported("copies between GPUs take two or more, under CUDA");
  if (id == device.id || std::ranges::count(gpus(), id, &DeviceInfo::id) == 0) {
    throw Unsupported(fmt::format("{} is not another GPU of this machine", id));
  }
  return Device(id);
}

measure::Work work(const DeviceInfo& device, const Params& params) {
  const Device source = source_of(device, params);
  const bool direct = Device(device.id).backend().reach(source.backend());
  return {.amount = static_cast<double>(number(params, "bytes")),
          .unit = "B/s",
          .notes = {fmt::format(
              "from {}, {}", source.info().name,
              direct ? "directly" : "through the host: the two cannot reach each other")},
          .queued_cost = direct ? std::optional(device::Cost{}) : std::nullopt};
}

std::unique_ptr<measure::Workload> prepare_peer(const Device& device, const Params& params,
                                                std::uint64_t seed) {
  return prepare_peer_copy(source_of(device.info(), params), device, number(params, "bytes"), seed);
}

}  // namespace

std::unique_ptr<measure::Workload> prepare_peer_copy(const Device& from, const Device& to,
                                                     std::uint64_t bytes, std::uint64_t seed) {
  // Streams refuse another device's buffers, but CUDA's addresses hold across GPUs.
  return std::make_unique<measure::BatchWorkload>(
      to, seed, measure::copy_reference(bytes),
      [](const Buffer& in, const Buffer& out, const Stream& stream) {
        stream.queue().copy(in.region(), out.region());
      },
      from);
}

Benchmark peer_benchmark() {
  return {.name = "link/peer",
          .summary = "a copy to this GPU from the one that is cuda:`from`",
          .axes = {bytes_axis(1, transfer_bytes),
                   {.name = "from", .least = 0, .most = 1023, .fallback = next_gpu}},
          .sweep =
              [](const DeviceInfo& device, const Params& /*quick*/) {
                std::vector<Params> rows;
                if (!has_a_peer(device)) return rows;
                vary_bytes(rows, default_bytes(device, GiB), 64);
                for (const DeviceInfo& other : gpus()) {
                  if (other.id != device.id)
                    vary(rows, "from", {static_cast<std::uint64_t>(device::ordinal_of(other))});
                }
                return rows;
              },
          .work = work,
          .prepare = prepare_peer,
          .on = On::kernels,
          .has_hardware = has_a_peer};
}

}  // namespace kerngauge::suites
