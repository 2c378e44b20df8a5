// A value that is made when it is first needed, by whichever thread needs it.
#pragma once

#include <mutex>
#include <optional>

namespace kerngauge::system {

template <class Value>
class Lazy {
 public:
  const Value& get(const auto& make) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<Value> value_;
};

}  // namespace kerngauge::system
