#include "device/cuda/image.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "device/cuda/memory.hpp"
#include "device/cuda/queue.hpp"

namespace kerngauge::device::cuda {
namespace {

int format_of(const ImageForm& form) {
  const std::size_t size = form.channel_bytes / 2;
  switch (form.number) {
    case ImageForm::Number::signed_integer:
      return std::array{CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16,
                        CU_AD_FORMAT_SIGNED_INT32}[size];
    case ImageForm::Number::unsigned_integer:
      return std::array{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                        CU_AD_FORMAT_UNSIGNED_INT32}[size];
    case ImageForm::Number::floating:
      break;
  }
  return form.channel_bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
}

TextureDescriptor texture_of(const ImageForm& form) {
  const int address = static_cast<int>(form.sampling.address);
  const bool is_whole = form.number != ImageForm::Number::floating && !form.is_scaled;
  return {{address, address, address},
          static_cast<int>(form.sampling.filter),
          (is_whole ? KG_CUDA_READ_AS_INTEGER : 0) |
              (form.sampling.is_normalized ? KG_CUDA_NORMALIZED_COORDINATES : 0)};
}

class CudaImage final : public Image {
 public:
  CudaImage(const Context& context, const ImageForm& form, const Buffer& pixels)
      : form_(form),
        pixels_(address_of(pixels.region())),
        array_(context),
        texture_(context),
        surface_(context) {
    ResourceDescriptor resource{CU_RESOURCE_TYPE_LINEAR, pixels_, format_of(form), form.channels,
                                pixels.size()};
    if (!form.is_buffer) {
      // To CUDA, a side that the array lacks is 0.
      std::array<std::size_t, 3> sides{};
      std::ranges::copy(form.sides, sides.begin());
      const ArrayDescriptor descriptor{
          sides[0],        sides[1],      sides[2],
          format_of(form), form.channels, form.is_surface ? KG_CUDA_ARRAY_IS_SURFACE : 0};
      create(&Driver::cuArray3DCreate_v2, &array_.value, &descriptor);
      resource = {CU_RESOURCE_TYPE_ARRAY, reinterpret_cast<Address>(array_.value)};
    }
    if (form.is_surface) {
      create(&Driver::cuSurfObjectCreate, &surface_.value, &resource);
    } else {
      const TextureDescriptor texture = texture_of(form);
      create(&Driver::cuTexObjectCreate, &texture_.value, &resource, &texture, nullptr);
    }
  }

  void load(Queue& queue) override { copy(in_buffer(), in_array(), queue); }
  void store(Queue& queue) override { copy(in_array(), in_buffer(), queue); }
  [[nodiscard]] std::optional<std::uint64_t> handle() const override {
    return form_.is_surface ? surface_.value : texture_.value;
  }
  [[nodiscard]] Argument argument() const override {
    return by_value(form_.is_surface ? surface_.value : texture_.value);
  }

 private:
  template <class Function>
  void create(Function Driver::* function, auto... arguments) const {
    const int status = array_.context.attempt(function, arguments...);
    if (status == CUDA_ERROR_INVALID_VALUE)
      throw Unsupported(fmt::format("the device has no image of this kind with {} pixels",
                                    fmt::join(form_.sides, " x ")));
    check(status, (driver().*function).symbol());
  }

  [[nodiscard]] std::size_t row_bytes() const {
    return form_.side(0) * form_.channels * form_.channel_bytes;
  }
  [[nodiscard]] BoxCopy::End in_buffer() const {
    return {.kind = CU_MEMORYTYPE_DEVICE,
            .device = pixels_,
            .pitch = row_bytes(),
            .height = form_.side(1)};
  }
  [[nodiscard]] BoxCopy::End in_array() const {
    return {.kind = CU_MEMORYTYPE_ARRAY, .array = array_.value};
  }

  void copy(const BoxCopy::End& from, const BoxCopy::End& to, Queue& queue) const {
    if (form_.is_buffer) return;
    const BoxCopy box{from, to, row_bytes(), form_.side(1), form_.side(2)};
    array_.context.call(&Driver::cuMemcpy3DAsync_v2, &box, stream_of(queue));
  }

  ImageForm form_;
  Address pixels_;
  Owned<Handle, &Driver::cuArrayDestroy> array_;
  Owned<Address, &Driver::cuTexObjectDestroy> texture_;
  Owned<Address, &Driver::cuSurfObjectDestroy> surface_;
};

}  // namespace

std::unique_ptr<Image> make_image(const Context& context, const ImageForm& form,
                                  const Buffer& pixels) {
  return std::make_unique<CudaImage>(context, form, pixels);
}

}  // namespace kerngauge::device::cuda
