// OpenCL's images, each with the sampler that reads it.
#pragma once

#include "device/opencl/queue.hpp"

namespace kerngauge::device::opencl {

class ClImage final : public Image {
 public:
  ClImage(const cl::Context& context, const ImageForm& form, const Buffer& pixels);

  void load(Queue& queue) override;
  void store(Queue& queue) override;
  [[nodiscard]] Argument argument() const override {
    return std::as_bytes(std::span(&image_(), 1));
  }

  [[nodiscard]] const cl::Memory& image() const { return image_; }
  [[nodiscard]] const cl::Sampler& sampler() const { return sampler_; }

 private:
  cl::Buffer memory_;  ///< The whole allocation, because PoCL crashes on a copy from a sub-buffer.
  std::size_t offset_, bytes_;
  cl::array<cl::size_type, 3> sides_;
  cl::Buffer own_buffer_;
  cl::Memory image_;
  cl::Sampler sampler_;
};

}  // namespace kerngauge::device::opencl
