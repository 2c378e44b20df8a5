#include "run/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace kerngauge::run {

Channel::~Channel() { close(descriptor_); }

void Channel::send(const std::string& line) {
  const std::string text = line + "\n";
  for (std::size_t sent = 0; sent < text.size() && !closed_;) {
    const ssize_t count = ::send(descriptor_, &text[sent], text.size() - sent, MSG_NOSIGNAL);
    if (count > 0) sent += static_cast<std::size_t>(count);
    closed_ = count < 0 && errno != EINTR;
  }
}

std::optional<std::string> Channel::receive(Seconds patience) {
  pollfd watched{.fd = descriptor_, .events = POLLIN};
  if (poll(&watched, 1, static_cast<int>(patience.count() * 1e3)) <= 0) return std::nullopt;
  std::array<char, 65536> bytes{};
  const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
  closed_ = count == 0 || (count < 0 && errno != EINTR);
  if (count <= 0) return std::nullopt;
  received_.append(bytes.data(), static_cast<std::size_t>(count));
  // The two sides take turns, so a line is never followed by part of another.
  if (!received_.ends_with('\n')) return std::nullopt;
  return std::exchange(received_, {});
}

}  // namespace kerngauge::run
