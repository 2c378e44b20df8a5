// CUDA's textures and surfaces.
#pragma once

#include "device/cuda/driver.hpp"

namespace kerngauge::device::cuda {

std::unique_ptr<Image> make_image(const Context& context, const ImageForm& form,
                                  const Buffer& pixels);

}  // namespace kerngauge::device::cuda
