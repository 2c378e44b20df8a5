// A recipe that is ready to run on one device, and a code's store of them.
#pragma once

#include <list>
#include <mutex>

#include "ops/code/recipe.hpp"
#include "ops/pipeline.hpp"
#include "ops/scratch.hpp"
#include "ops/shape.hpp"

namespace kerngauge::ops::code {

/// Where the shards of a call lie in device memory. Each has `length` bytes, which is not zero.
struct DeviceShards {
  const Buffer& from;
  const Buffer& to;
  std::uint64_t length;
  /// If true, a shard's row in either buffer is its number in the code. If false, `from` has just
  /// the sources and `to` just the targets, in the order of the recipe.
  bool listed;
};

class Coder {
 public:
  explicit Coder(Recipe recipe) : recipe_(std::move(recipe)) {}
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;
  virtual ~Coder() = default;

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }

  virtual void run(const DeviceShards& shards, const Stream& stream) const = 0;
  /// The shards are in the order of the recipe. It returns when its work is done.
  virtual void run_on_host(std::span<const std::uint8_t* const> sources,
                           std::span<std::uint8_t* const> targets, std::size_t length) const = 0;

 private:
  Recipe recipe_;
};

/// What the coders of one code on a device that runs kernels share.
struct Workshop {
  Device device;
  Shape shape;
  std::shared_ptr<Pipeline> pipeline = Pipeline::of(device);
  Scratch scratch;
  /// Tables go up on this stream, so that a new pattern of losses does not wait for earlier work.
  Stream uploads{device};
};

std::shared_ptr<const Coder> make_native_coder(const Code& code, Recipe recipe);
std::shared_ptr<const Coder> make_kernel_coder(const Code& code, Recipe recipe,
                                               std::shared_ptr<Workshop> workshop);

class Coders {
 public:
  Coders(const Code& code, const Device& device, const Shape& shape = {});

  [[nodiscard]] const Code& code() const { return code_; }
  [[nodiscard]] const Device& device() const { return workshop_->device; }

  [[nodiscard]] const Coder& encoder() const { return *encoder_; }
  /// `lost` is as `recipe_for` takes it. The latest patterns are kept, as a failed disk repeats
  /// one.
  [[nodiscard]] std::shared_ptr<const Coder> repairing(const std::vector<std::size_t>& lost) const;

 private:
  [[nodiscard]] std::shared_ptr<const Coder> make(const std::vector<std::size_t>& lost) const;

  Code code_;
  std::shared_ptr<Workshop> workshop_;
  std::shared_ptr<const Coder> encoder_;
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const Coder>> kept_;  ///< The latest used comes first.
};

}  // namespace kerngauge::ops::code
