// How devices that are checked together keep out of each other's way.
#pragma once

#include <functional>
#include <kerngauge/device.hpp>
#include <string>
#include <vector>

namespace kerngauge::run {

/// Equal, on one host, for two views of one GPU, and for all devices that are its processor.
std::string hardware_of(const DeviceInfo& device);

struct Member {
  std::string host, hardware;
};

struct Turn {
  unsigned own = 0;
  unsigned rounds = 1;  ///< The same for all members.
};

struct Seat {
  Turn on_hardware, on_host;
  unsigned sharers = 1;  ///< Of its hardware, itself included.
};

std::vector<Seat> seats_of(const std::vector<Member>& members);

enum class Stage : std::uint8_t { peaks, transfers, soak };

/// Peaks take turns on one piece of hardware, and transfers on one host, whose memory and switches
/// they share. All soak at once. `meet` returns when every member has called it.
void go_through_stages(const Seat& seat, const std::function<void()>& meet,
                       const std::function<void(Stage)>& carry_out);
/// How often that calls `meet`.
unsigned meetings_of(const Seat& seat);

}  // namespace kerngauge::run
