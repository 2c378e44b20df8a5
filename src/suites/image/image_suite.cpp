#include "suites/image/image_suite.hpp"

#include "measure/batch_workload.hpp"
#include "measure/random_data.hpp"
#include "measure/room.hpp"
#include "ops/launching.hpp"
#include "suites/axes.hpp"
#include "suites/image/image.cl.hpp"
#include "suites/launch_axes.hpp"
#include "system/bytes.hpp"

namespace kerngauge::suites {
namespace image {
namespace {

enum class Pass : std::uint8_t { load, blit, filter };

struct Picture {
  Picture(Pass which, const DeviceInfo& device, const Params& params)
      : pass(which),
        images(results::says(params, "through", "image")),
        side(results::number(params, "side")),
        channels(results::says(params, "pixel", "r32") ? 1 : 4),
        strip((pass == Pass::load ? 32 : 8) / (channels == 1 ? 1 : 2)) {
    constexpr std::array entries{"image_load", "image_blit", "image_filter"};
    const ops::Shape shape = shape_from(params);
    const unsigned block = block_threads(device, shape, 256);
    launch = {{.entry = entries[static_cast<std::size_t>(pass)],
               .files = {embedded::suites_image_image},
               .macros = {{"IMAGES", images}, {"CHANNELS", channels}, {"STRIP", strip}},
               .block = block,
               .takes_smaller_blocks = true},
              grid_for(shape, side / strip * side, block),
              {.memory_bytes = static_cast<double>(in_bytes() + out_bytes())}};
  }

  [[nodiscard]] std::uint64_t row_bytes() const { return 4 * side * channels; }
  [[nodiscard]] std::uint64_t in_bytes() const { return side * row_bytes(); }
  [[nodiscard]] std::uint64_t out_bytes() const {
    return in_bytes() / (pass == Pass::load ? strip : 1);
  }

  /// Row y of the input, or the nearest row that there is.
  [[nodiscard]] std::vector<std::uint32_t> row(std::uint64_t seed, std::int64_t y) const {
    std::vector<std::uint32_t> words(side * channels);
    const auto nearest = static_cast<std::uint64_t>(
        std::clamp<std::int64_t>(y, 0, static_cast<std::int64_t>(side) - 1));
    measure::random_fill(seed, measure::Use::input, nearest * row_bytes(),
                         system::writable_bytes_of(words));
    return words;
  }

  /// Row y of the output.
  [[nodiscard]] std::vector<std::uint32_t> result(std::uint64_t seed, std::int64_t y) const {
    if (pass == Pass::blit) return row(seed, y);
    std::vector<std::uint32_t> sums(side * channels);
    for (unsigned i = 0; i < (pass == Pass::load ? strip : 3); ++i) {
      const std::vector<std::uint32_t> words =
          row(seed, pass == Pass::load ? y * strip + i : y + i - 1);
      for (std::size_t at = 0; at < words.size(); ++at) {
        const std::uint32_t left = words[at < channels ? at : at - channels];
        const std::uint32_t right = words[at + channels < words.size() ? at + channels : at];
        sums[at] +=
            pass == Pass::load ? words[at] : (i == 1 ? 2 : 1) * (left + 2 * words[at] + right);
      }
    }
    return sums;
  }

  [[nodiscard]] measure::Reference reference(std::uint64_t seed) const {
    return {.name = "the same pixels on the CPU",
            .input = {0, in_bytes()},
            .output = {row_bytes(), out_bytes()},
            .compute =
                [*this, seed](std::uint64_t first, ConstByteSpan /*in*/, ByteSpan out) {
                  for (auto y = static_cast<std::int64_t>(first); !out.empty();
                       out = out.subspan(row_bytes()))
                    std::memcpy(out.data(), result(seed, y++).data(), row_bytes());
                },
            .is_baseline = false};
  }

  Pass pass;
  bool images;
  std::uint64_t side;
  unsigned channels, strip;
  device::Launch launch;
};

/// An image is filled from its buffer before the timing, and copied back into it for the check.
class PictureWorkload final : public measure::Workload {
 public:
  PictureWorkload(const Device& device, const Picture& picture, std::uint64_t seed)
      : data_(device, seed, picture.reference(seed),
              [this, picture](const Buffer& in, const Buffer& out, const Stream& stream) {
                ops::enqueue(stream, picture.launch, Pixels{in, source_.get()},
                             Pixels{out, target_.get()}, static_cast<std::int32_t>(picture.side));
              }) {
    if (!picture.images) return;
    device::ImageForm form{.sides = {picture.side, picture.side},
                           .channels = picture.channels,
                           .number = device::ImageForm::Number::unsigned_integer};
    source_ = device.backend().make_image(form, data_.input());
    source_->load(Stream::default_of(device).queue());
    form.is_surface = true;
    if (picture.pass != Pass::load) target_ = device.backend().make_image(form, data_.output());
  }

  void launch(const Stream& stream) override { data_.launch(stream); }
  void spoil_outputs(const Stream& stream) override {
    data_.spoil_outputs(stream);
    if (target_) target_->load(stream.queue());
  }
  results::Check check(const Stream& stream) override {
    if (target_) target_->store(stream.queue());
    return data_.check(stream);
  }

 private:
  /// A kernel's argument: the image if there is one, or else the buffer.
  struct Pixels {
    void add_to(ops::KernelArguments& arguments) const {
      if (image == nullptr) return arguments.add(buffer);
      arguments.add(std::get<1>(image->argument()));
    }

    const Buffer& buffer;
    const device::Image* image;
  };

  measure::BatchWorkload data_;
  std::unique_ptr<device::Image> source_, target_;
};

std::vector<Params> picture_sweep(const DeviceInfo& /*device*/, const Params& quick) {
  std::vector<Params> rows;
  for (const char* through : {"image", "buffer"}) {
    rows.push_back({{"through", through}, {"pixel", "rgba32"}});
    for (std::uint64_t side = 256; side < results::number(quick, "side"); side *= 2)
      vary(rows, "side", {side}, {{"through", through}});
  }
  return rows;
}

Value usual_side(const DeviceInfo& device, const Params& params) {
  const std::uint64_t side = !device.is_gpu ? 1024 : device.memory_bytes >= 16 * GiB ? 16384 : 4096;
  return results::says(params, "pixel", "r32") ? side : side / 2;
}

Benchmark declare(Pass pass, const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .axes = without(with_launch_axes({one_of("through", {"image", "buffer"}),
                                            one_of("pixel", {"r32", "rgba32"}),
                                            {.name = "side",
                                             .least = 32,
                                             .most = 1U << 15,
                                             .step = 32,
                                             .fallback = usual_side}}),
                          {"threads", "isa"}),
          .sweep = picture_sweep,
          .work = [=](const DeviceInfo& device, const Params& params) -> measure::Work {
            const Picture picture(pass, device, params);
            return {.amount = picture.launch.cost.memory_bytes,
                    .unit = "B/s",
                    .launch = picture.launch,
                    .wants_clean_cache = pass == Pass::load};
          },
          .prepare =
              [=](const Device& device, const Params& params, std::uint64_t seed) {
                const Picture picture(pass, device.info(), params);
                measure::require_room(
                    device.info(),
                    (picture.images ? 2 : 1) * (picture.in_bytes() + picture.out_bytes()));
                return std::make_unique<PictureWorkload>(device, picture, seed);
              },
          .on = On::kernels,
          .also_quick = [](auto&&...) { return std::vector<Params>{{{"through", "buffer"}}}; },
          .is_quick = false};
}

}  // namespace
}  // namespace image

Catalog image_suite() {
  using enum image::Pass;
  return {
      image::declare(load, "image/load",
                     "sums the pixels of a square, `through` an image or a buffer"),
      image::declare(blit, "image/blit", "copies the square; bytes read and written both count"),
      image::declare(filter, "image/filter", "blurs the square with 3 x 3 weights")};
}

}  // namespace kerngauge::suites
