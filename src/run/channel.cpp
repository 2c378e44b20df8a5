#include "run/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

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

void Channel::read_some(Seconds patience) {
  pollfd watched{.fd = descriptor_, .events = POLLIN};
  if (poll(&watched, 1, static_cast<int>(patience.count() * 1e3)) <= 0) return;
  std::array<char, 65536> bytes{};
  const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
  closed_ = count == 0 || (count < 0 && errno != EINTR);
  if (count > 0) received_.append(bytes.data(), static_cast<std::size_t>(count));
}

std::optional<std::string> Channel::receive(Seconds patience) {
  if (received_.find('\n') == std::string::npos) read_some(patience);
  const std::size_t end = received_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

}  // namespace kerngauge::run
