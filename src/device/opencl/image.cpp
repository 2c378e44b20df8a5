#include "device/opencl/image.hpp"

#include <fmt/ranges.h>

namespace kerngauge::device::opencl {
namespace {

cl_channel_type channel_type_of(const ImageForm& form) {
  using Types = std::array<cl_channel_type, 3>;
  const std::size_t size = form.channel_bytes / 2;
  switch (form.number) {
    case ImageForm::Number::signed_integer:
      return (form.is_scaled ? Types{CL_SNORM_INT8, CL_SNORM_INT16}
                             : Types{CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32})[size];
    case ImageForm::Number::unsigned_integer:
      return (form.is_scaled ? Types{CL_UNORM_INT8, CL_UNORM_INT16}
                             : Types{CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32})[size];
    case ImageForm::Number::floating:
      break;
  }
  return form.channel_bytes == 2 ? CL_HALF_FLOAT : CL_FLOAT;
}

cl::Memory image_for(const cl::Context& context, const ImageForm& form, const cl::Buffer& pixels) {
  constexpr std::array<cl_channel_order, 3> orders{CL_R, CL_RG, CL_RGBA};
  const cl::ImageFormat format(orders[form.channels / 2], channel_type_of(form));
  constexpr cl_mem_flags flags = CL_MEM_READ_WRITE;
  if (form.is_buffer) return cl::Image1DBuffer(context, flags, format, form.side(0), pixels);
  if (form.sides.size() == 1) return cl::Image1D(context, flags, format, form.side(0));
  if (form.sides.size() == 2)
    return cl::Image2D(context, flags, format, form.side(0), form.side(1));
  return cl::Image3D(context, flags, format, form.side(0), form.side(1), form.side(2));
}

/// The bindings have no plain image that can be made, and a copy takes any kind for any other.
cl::Image2D as_image(const cl::Memory& image) { return cl::Image2D(image.get(), true); }

cl::Sampler sampler_for(const cl::Context& context, const Sampling& sampling) {
  constexpr std::array<cl_addressing_mode, 4> modes{CL_ADDRESS_REPEAT, CL_ADDRESS_CLAMP_TO_EDGE,
                                                    CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_CLAMP};
  const cl_filter_mode filter =
      sampling.filter == Sampling::Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
  return {context, static_cast<cl_bool>(sampling.is_normalized),
          modes[static_cast<std::size_t>(sampling.address)], filter};
}

}  // namespace

ClImage::ClImage(const cl::Context& context, const ImageForm& form, const Buffer& pixels)
    : memory_(static_cast<ClMemory*>(pixels.region().memory)->buffer),
      offset_(pixels.region().offset),
      bytes_(pixels.size()),
      sides_{form.side(0), form.side(1), form.side(2)} {
  // PoCL makes no image of a sub-buffer, so an image in a buffer gets a buffer of its own.
  if (form.is_buffer) own_buffer_ = cl::Buffer(context, CL_MEM_READ_WRITE, pixels.size());
  try {
    image_ = image_for(context, form, own_buffer_);
  } catch (const cl::Error& error) {
    throw Unsupported(fmt::format(
        "the device has no image of this type with {} pixels and channels = {} (OpenCL error {})",
        fmt::join(form.sides, " x "), form.channels, error.err()));
  }
  sampler_ = sampler_for(context, form.sampling);
}

void ClImage::load(Queue& queue) {
  submit_to(queue, [&](cl::CommandQueue& to, cl::Event* done) {
    if (own_buffer_.get() != nullptr) {
      to.enqueueCopyBuffer(memory_, own_buffer_, offset_, 0, bytes_, nullptr, done);
    } else {
      to.enqueueCopyBufferToImage(memory_, as_image(image_), offset_, {0, 0, 0}, sides_, nullptr,
                                  done);
    }
  });
}

void ClImage::store(Queue& queue) {
  submit_to(queue, [&](cl::CommandQueue& to, cl::Event* done) {
    if (own_buffer_.get() != nullptr) {
      to.enqueueCopyBuffer(own_buffer_, memory_, 0, offset_, bytes_, nullptr, done);
    } else {
      to.enqueueCopyImageToBuffer(as_image(image_), memory_, {0, 0, 0}, sides_, offset_, nullptr,
                                  done);
    }
  });
}

}  // namespace kerngauge::device::opencl
