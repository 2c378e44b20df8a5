// A hash function on a device: checks the operands, then runs kernels or native code.
#pragma once

#include <kerngauge/hash.hpp>
#include <memory>

#include "ops/hash/layout.hpp"
#include "ops/shape.hpp"

namespace kerngauge::ops {

/// The kernel launch for aligned messages of one length; nothing where the device runs native code.
std::optional<Launch> hash_launch(const DeviceInfo& device, const HashKind& kind,
                                  const Layout& layout, const Shape& shape);

class Hash {
 public:
  static std::shared_ptr<const Hash> make(const Device& device, const HashKind& kind,
                                          const Shape& shape = {});

  Hash(Device device, const HashKind& kind) : device_(std::move(device)), kind_(kind) {}
  Hash(const Hash&) = delete;
  Hash& operator=(const Hash&) = delete;
  virtual ~Hash() = default;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const HashKind& kind() const { return kind_; }

  /// These hold a batch's description against the sizes of its memory.
  [[nodiscard]] Layout uniform(std::size_t in_size, std::size_t length, std::size_t out_size) const;
  [[nodiscard]] Layout mixed(std::size_t in_size, Hasher::Bounds bounds,
                             std::size_t out_size) const;

  void run(const Layout& layout, ConstByteSpan in, ByteSpan out) const;
  void run(const Layout& layout, const Buffer& in, const Buffer& out, const Stream& stream) const;
  /// `out` has room for their digests.
  void run(std::span<const Bytes> messages, ByteSpan out) const;

 protected:
  /// By default, it joins them.
  virtual void on_scattered(const Layout& layout, ByteSpan out) const;
  /// The batch is not empty, and `out` lies apart from `in`.
  virtual void on_host(const Layout& layout, ConstByteSpan in, ByteSpan out) const = 0;
  virtual void on_device(const Layout& layout, const Buffer& in, const Buffer& out,
                         const Stream& stream) const = 0;

 private:
  [[nodiscard]] std::uint64_t digests_in(std::size_t out_size) const;

  Device device_;
  HashKind kind_;
};

}  // namespace kerngauge::ops
