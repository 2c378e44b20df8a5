#include "run/seats.hpp"

#include <map>

namespace kerngauge::run {

std::string hardware_of(const DeviceInfo& device) {
  if (!device.is_gpu) return "the processor";
  if (!device.uuid.empty()) return device.uuid;
  return device.pci_address.empty() ? device.id : device.pci_address;
}

std::vector<Seat> seats_of(const std::vector<Member>& members) {
  std::map<std::string, unsigned> on_host;
  std::map<std::pair<std::string, std::string>, unsigned> on_hardware;
  std::vector<Seat> seats;
  unsigned hardware_rounds = 1;
  unsigned host_rounds = 1;
  for (const auto& [host, hardware] : members) {
    const Seat& seat =
        seats.emplace_back(Seat{{on_hardware[{host, hardware}]++}, {on_host[host]++}});
    hardware_rounds = std::max(hardware_rounds, seat.on_hardware.own + 1);
    host_rounds = std::max(host_rounds, seat.on_host.own + 1);
  }
  for (std::size_t i = 0; i < seats.size(); ++i) {
    seats[i].on_hardware.rounds = hardware_rounds;
    seats[i].on_host.rounds = host_rounds;
    seats[i].sharers = on_hardware[{members[i].host, members[i].hardware}];
  }
  return seats;
}

void go_through_stages(const Seat& seat, const std::function<void()>& meet,
                       const std::function<void(Stage)>& carry_out) {
  for (const auto& [stage, turn] : {std::pair(Stage::peaks, seat.on_hardware),
                                    {Stage::transfers, seat.on_host},
                                    {Stage::soak, Turn()}}) {
    for (unsigned round = 0; round < turn.rounds; ++round) {
      meet();
      if (round == turn.own) carry_out(stage);
    }
  }
}

unsigned meetings_of(const Seat& seat) {
  unsigned count = 0;
  go_through_stages(seat, [&] { ++count; }, [](Stage /*stage*/) {});
  return count;
}

}  // namespace kerngauge::run
