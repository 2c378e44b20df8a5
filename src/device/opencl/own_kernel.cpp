#include "device/opencl/own_kernel.hpp"

#include <algorithm>

#include "device/opencl/image.hpp"

namespace kerngauge::device::opencl {
namespace {

cl::NDRange range_of(const Triple& sides, unsigned dimensions) {
  if (dimensions == 1) return {sides[0]};
  return dimensions == 2 ? cl::NDRange(sides[0], sides[1])
                         : cl::NDRange(sides[0], sides[1], sides[2]);
}

/// The part of its allocation that a buffer covers.
cl::Buffer sub_buffer_of(const Buffer& buffer) {
  const Region region = buffer.region();
  const cl_buffer_region part{region.offset, region.size};
  return static_cast<ClMemory*>(region.memory)
      ->buffer.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part);
}

/// The last image before `next`, or else the first after it.
const ClImage& image_near(const OwnArguments& arguments, OwnArguments::const_iterator next) {
  Image* near = nullptr;
  for (auto at = arguments.begin(); at != arguments.end() && (at < next || near == nullptr); ++at) {
    if (const auto* image = std::get_if<Image*>(&*at)) near = *image;
  }
  if (near == nullptr) throw InvalidArgument("the kernel takes a sampler, and no image");
  return static_cast<const ClImage&>(*near);
}

class ClBinding final : public Binding {
 public:
  ClBinding(const ClKernel& built, const Geometry& geometry, const OwnArguments& arguments)
      : kernel_(built.kernel.getInfo<CL_KERNEL_PROGRAM>(),
                built.kernel.getInfo<CL_KERNEL_FUNCTION_NAME>().c_str()),
        local_(range_of(geometry.local, geometry.dimensions)) {
    Triple global{};
    std::ranges::transform(geometry.groups, geometry.local, global.begin(), std::multiplies());
    global_ = range_of(global, geometry.dimensions);
    auto argument = arguments.begin();
    auto shared = geometry.shared.begin();
    const std::vector<Parameter>& parameters = built.interface.parameters;
    for (cl_uint i = 0; i < parameters.size(); ++i) {
      if (parameters[i].kind == Parameter::Kind::local_pointer) {
        kernel_.setArg(i, cl::Local(std::max<std::uint64_t>(*shared++, 1)));
      } else if (parameters[i].kind == Parameter::Kind::sampler) {
        kernel_.setArg(i, image_near(arguments, argument).sampler());
      } else {
        set(i, *argument++);
      }
    }
    const auto device = kernel_.getInfo<CL_KERNEL_CONTEXT>().getInfo<CL_CONTEXT_DEVICES>().at(0);
    const auto needed = kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    if (const auto room = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(); needed > room)
      throw Unsupported(
          fmt::format("it needs {} bytes of local memory, and the device has {}", needed, room));
  }

  void launch(Queue& queue) override {
    submit_to(queue, [&](cl::CommandQueue& to, cl::Event* done) {
      try {
        to.enqueueNDRangeKernel(kernel_, cl::NullRange, global_, local_, nullptr, done);
      } catch (const cl::Error& error) {
        // NVIDIA's driver understates a kernel's largest group, so only a launch can tell.
        if (error.err() != CL_INVALID_WORK_GROUP_SIZE && error.err() != CL_INVALID_WORK_ITEM_SIZE &&
            error.err() != CL_OUT_OF_RESOURCES)
          throw;
        throw Unsupported(fmt::format(
            "the device cannot run this kernel in groups of this shape (OpenCL error {})",
            error.err()));
      }
    });
  }

 private:
  void set(cl_uint index, const OwnArgument& argument) {
    if (const auto* value = std::get_if<Bytes>(&argument)) {
      if (clSetKernelArg(kernel_(), index, value->size(), value->data()) == CL_SUCCESS) return;
      throw InvalidArgument(fmt::format("the kernel's parameter {} is not a value of {} bytes",
                                        index + 1, value->size()));
    }
    if (const auto* image = std::get_if<Image*>(&argument)) {
      kernel_.setArg(index, static_cast<ClImage*>(*image)->image());
      return;
    }
    parts_.push_back(sub_buffer_of(std::get<Buffer>(argument)));
    kernel_.setArg(index, parts_.back());
  }

  cl::Kernel kernel_;  ///< Its own, because a kernel holds its arguments.
  cl::NDRange local_, global_;
  std::vector<cl::Buffer> parts_;
};

}  // namespace

std::unique_ptr<Binding> bind(const ClKernel& kernel, const Geometry& geometry,
                              const OwnArguments& arguments) {
  return translating_errors(
      [&] { return std::make_unique<ClBinding>(kernel, geometry, arguments); });
}

}  // namespace kerngauge::device::opencl
