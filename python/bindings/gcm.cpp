// The class AESGCM.
#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <deque>
#include <kerngauge/gcm.hpp>

#include "devices.hpp"
#include "elements.hpp"
#include "errors.hpp"
#include "integers.hpp"
#include "operand.hpp"
#include "system/sizes.hpp"

namespace kerngauge::python {
namespace {

enum class Way : std::uint8_t { encrypt, decrypt };

std::size_t result_size(const AESGCM& gcm, Way way, std::size_t size) {
  return way == Way::encrypt ? size + gcm.tag_bytes() : gcm.plain_size(size);
}

/// The nonces or the associated data of a batch: a list of bytes, or the rows of a 2-D array.
class HostRows {
 public:
  HostRows(const Device& device, nb::handle given, std::size_t count, const char* what) {
    if (given.is_none()) {
      rows_.resize(count);
    } else if (is_one_array(given)) {
      const Operand& all = held_.emplace_back(given, device, Access::read, what);
      if (!all.rows())
        throw InvalidArgument(fmt::format("{} must be a list, or a 2-D array", what));
      for (std::size_t i = 0; i < *all.rows(); ++i)
        rows_.push_back(all.host_bytes().subspan(i * all.row_bytes(), all.row_bytes()));
    } else {
      items_ = nb::tuple(given);
      for (const nb::handle item : items_)
        rows_.push_back(item.is_none()
                            ? ByteSpan()
                            : held_.emplace_back(item, device, Access::read, what).host_bytes());
    }
    if (rows_.size() == count) return;
    throw InvalidArgument(
        fmt::format("there are {} messages, but {} has {} items", count, what, rows_.size()));
  }

  ConstByteSpan operator[](std::size_t i) const { return rows_[i]; }

 private:
  nb::tuple items_;
  std::deque<Operand> held_;
  std::vector<ConstByteSpan> rows_;
};

/// The memory is two spans, or two buffers and a stream.
void run_many(const AESGCM& gcm, Way way, AESGCM::Messages messages, const auto&... memory) {
  way == Way::encrypt ? gcm.encrypt_many(messages, memory...)
                      : gcm.decrypt_many(messages, memory...);
}

nb::object one_message(const AESGCM& gcm, Way way, ConstByteSpan nonce, const Operand& in,
                       ConstByteSpan associated, nb::handle out) {
  const std::size_t size = result_size(gcm, way, in.size());
  return apply(gcm.device(), in, out.is_none() ? in.like(nb::make_tuple(size)) : nb::borrow(out),
               size, [&](const auto& from, const auto&... to) {
                 way == Way::encrypt ? gcm.encrypt(nonce, from, associated, to...)
                                     : gcm.decrypt(nonce, from, associated, to...);
               });
}

template <Way way>
nb::object single(const AESGCM& gcm, nb::handle nonce, nb::handle data, nb::handle associated_data,
                  nb::handle out) {
  const Operand counter(nonce, gcm.device(), Access::read, "nonce");
  const Operand in(data, gcm.device(), Access::read, "data");
  const HostRows associated(gcm.device(), nb::make_tuple(associated_data), 1, "associated_data");
  // Anyone can cut a message short, so a caller who catches InvalidTag must catch this too.
  if (way == Way::decrypt && in.size() < gcm.tag_bytes()) {
    set_invalid_tag(fmt::format("the input has {} bytes, which is shorter than its tag of {}",
                                in.size(), gcm.tag_bytes())
                        .c_str(),
                    {0});
    throw nb::python_error();
  }
  return one_message(gcm, way, counter.host_bytes(), in, associated[0], out);
}

template <Way way>
std::size_t single_into(const AESGCM& gcm, nb::handle nonce, nb::handle data,
                        nb::handle associated_data, nb::handle buf) {
  const std::size_t size = Operand(buf, gcm.device(), Access::write, "buf").size();
  single<way>(gcm, nonce, data, associated_data, buf);
  return size;
}

void require_whole_tag(const AESGCM& gcm, std::size_t index, std::size_t size) {
  if (size >= gcm.tag_bytes()) return;
  throw InvalidArgument(fmt::format("message {} has {} bytes, which is shorter than its tag of {}",
                                    index, size, gcm.tag_bytes()));
}

/// The bytes that each message takes in the array: those of a row, or else the `given` sizes.
std::vector<std::size_t> sizes_in(const Operand& in, nb::handle given) {
  std::vector<std::size_t> sizes;
  if (given.is_none()) {
    if (!in.rows()) {
      throw InvalidArgument(
          "messages must be a list of them, a 2-D array with one in each row, or an array with "
          "sizes=");
    }
    sizes.assign(*in.rows(), in.row_bytes());
    return sizes;
  }
  const nb::object plain = as_builtin(given);
  if (!is_sequence(plain)) throw nb::type_error("sizes is a list of the bytes in each message");
  std::size_t left = in.size();
  for (const nb::handle size : nb::tuple(plain)) {
    if (sizes.emplace_back(size_from(size, "each size")) > left)
      throw InvalidArgument(
          fmt::format("the sizes come to more than the {} bytes given", in.size()));
    left -= sizes.back();
  }
  if (left == 0) return sizes;
  throw InvalidArgument(
      fmt::format("the sizes come to {} bytes, but {} are given", in.size() - left, in.size()));
}

/// In place, `out` is the array itself, and each message ends with its tag or with room for one.
nb::object within_array(const AESGCM& gcm, Way way, nb::handle nonces, nb::handle array,
                        nb::handle associated_data, nb::handle sizes, nb::handle out,
                        bool in_place) {
  const Operand in(array, gcm.device(), Access::read, "messages");
  const std::vector<std::size_t> taken = sizes_in(in, sizes);
  const HostRows counters(gcm.device(), nonces, taken.size(), "nonces");
  const HostRows associated(gcm.device(), associated_data, taken.size(), "associated_data");
  const bool has_tags = in_place || way == Way::decrypt;
  std::vector<AESGCM::Message> messages(taken.size());
  std::size_t total = 0;
  for (std::size_t i = 0, from = 0; i < taken.size(); from += taken[i++]) {
    if (has_tags) require_whole_tag(gcm, i, taken[i]);
    messages[i] = {counters[i], from, total, has_tags ? gcm.plain_size(taken[i]) : taken[i],
                   associated[i]};
    total += in_place ? taken[i] : result_size(gcm, way, taken[i]);
  }
  const auto new_result = [&] {
    return in.like(sizes.is_none()
                       ? nb::make_tuple(taken.size(), result_size(gcm, way, in.row_bytes()))
                       : nb::make_tuple(total));
  };
  return apply(gcm.device(), in, out.is_none() ? new_result() : nb::borrow(out), total,
               [&](const auto& source, const auto& target, const auto&... stream) {
                 if (target.size() != total) {
                   throw InvalidArgument(
                       fmt::format("out has {} bytes, and must have {}", target.size(), total));
                 }
                 run_many(gcm, way, messages, source, target, stream...);
               });
}

/// Arrays on a GPU lie anywhere, so each is a call of its own.
nb::list list_on_gpu(const AESGCM& gcm, Way way, const std::deque<Operand>& all,
                     AESGCM::Messages messages) {
  nb::list results;
  std::vector<std::size_t> failed;
  for (std::size_t i = 0; i < all.size(); ++i) {
    try {
      results.append(one_message(gcm, way, messages[i].nonce, all[i], messages[i].associated_data,
                                 nb::none()));
    } catch (const InvalidTag&) {
      failed.push_back(i);
    }
  }
  if (!failed.empty()) throw InvalidTag(std::move(failed), all.size());
  return results;
}

template <Way way>
nb::object many(const AESGCM& gcm, nb::handle nonces, nb::handle given, nb::handle associated_data,
                nb::handle sizes, nb::handle out, bool in_place) {
  if (in_place && !out.is_none()) throw InvalidArgument("give out or in_place, not both");
  if (is_one_array(given))
    return within_array(gcm, way, nonces, given, associated_data, sizes, in_place ? given : out,
                        in_place);
  if (in_place || !out.is_none() || !sizes.is_none())
    throw InvalidArgument("sizes, out and in_place go with one array of messages, not a list");
  const nb::tuple items(given);
  const HostRows counters(gcm.device(), nonces, items.size(), "nonces");
  const HostRows associated(gcm.device(), associated_data, items.size(), "associated_data");
  std::deque<Operand> all;
  std::vector<AESGCM::Message> messages;
  std::size_t end = 0;
  // On the host the messages are joined, each on a whole block and with room for its tag.
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t size =
        all.emplace_back(items[i], gcm.device(), Access::read, "each message").size();
    if (way == Way::decrypt) require_whole_tag(gcm, i, size);
    messages.push_back(
        {counters[i], end, end, std::min(size, result_size(gcm, way, size)), associated[i]});
    end += round_up(messages.back().size + gcm.tag_bytes(), 16);
  }
  if (std::ranges::any_of(all, &Operand::on_gpu)) return list_on_gpu(gcm, way, all, messages);
  Bytes joined(end);
  without_gil([&] {
    for (std::size_t i = 0; i < all.size(); ++i)
      std::ranges::copy(all[i].host_bytes(), &joined[messages[i].from]);
    run_many(gcm, way, messages, ConstByteSpan(joined), ByteSpan(joined));
  });
  nb::list results;
  for (std::size_t i = 0; i < all.size(); ++i)
    results.append(nb::bytes(&joined[messages[i].to], result_size(gcm, way, all[i].size())));
  return results;
}

void make_gcm(AESGCM* self, nb::handle key, nb::handle where, nb::handle tag_length) {
  const Device device = device_named(where);
  const Operand bytes(key, device, Access::read, "key");
  without_gil([&, size = size_from(tag_length, "tag_length")] {
    new (self) AESGCM(bytes.host_bytes(), device, size);
  });
}

nb::object new_key(nb::handle bit_length) {
  const std::size_t bits = size_from(bit_length, "bit_length");
  if (bits != 128 && bits != 192 && bits != 256)
    throw InvalidArgument(fmt::format("a key has 128, 192 or 256 bits, not {}", bits));
  return nb::module_::import_("os").attr("urandom")(bits / 8);
}

}  // namespace

void bind_gcm(nb::module_& module) {
  const auto associated = "associated_data"_a = nb::none();
  const auto out = "out"_a = nb::none();
  const auto sizes = "sizes"_a = nb::none();
  const auto in_place = "in_place"_a = false;
  nb::class_<AESGCM>(
      module, "AESGCM",
      "AES-GCM with a key of 16, 24 or 32 bytes, with the calls of the package cryptography.\n\n"
      "NEVER use a nonce twice with one key: that reveals both plaintexts, and lets anyone forge\n"
      "messages. It is NOT constant-time on CUDA or OpenCL.")
      .def("__init__", make_gcm, "key"_a.none(), "device"_a = nb::none(), nb::kw_only(),
           "tag_length"_a = 16)
      .def_static("generate_key", new_key, "bit_length"_a, "A random key of 128, 192 or 256 bits.")
      .def_prop_ro(
          "device", [](const AESGCM& gcm) { return gcm.device().info().id; }, "Its device's id.")
      .def_prop_ro("tag_length", &AESGCM::tag_bytes, "The bytes in a tag.")
      .def("encrypt", single<Way::encrypt>, "nonce"_a.none(), "data"_a.none(), associated,
           nb::kw_only(), out,
           "The ciphertext, followed by the tag.\n\n"
           "Bytes give bytes, and an array gives one of uint8 from the same library. `out`\n"
           "takes the result instead, and may start where `data` does.")
      .def("decrypt", single<Way::decrypt>, "nonce"_a.none(), "data"_a.none(), associated,
           nb::kw_only(), out,
           "Undo `encrypt`, or raise InvalidTag. `out` is then zero, or in place is as it was.")
      .def("encrypt_into", single_into<Way::encrypt>, "nonce"_a.none(), "data"_a.none(),
           "associated_data"_a.none(), "buf"_a.none(),
           "As `encrypt` with out=buf. It returns the number of bytes written.")
      .def("decrypt_into", single_into<Way::decrypt>, "nonce"_a.none(), "data"_a.none(),
           "associated_data"_a.none(), "buf"_a.none(),
           "As `decrypt` with out=buf. It returns the number of bytes written.")
      .def("encrypt_many", many<Way::encrypt>, "nonces"_a, "messages"_a, associated, nb::kw_only(),
           sizes, out, in_place,
           "Encrypt each message with its own nonce and associated data.\n\n"
           "A list gives a list, and a 2-D array gives one of uint8 with a message in each row.\n"
           "With `sizes`, messages of so many bytes follow each other in one array, and so do "
           "their\n"
           "results. With `in_place`, each message must end with room for its tag.")
      .def("decrypt_many", many<Way::decrypt>, "nonces"_a, "messages"_a, associated, nb::kw_only(),
           sizes, out, in_place,
           "Undo `encrypt_many`, or raise InvalidTag, whose `failed` lists the messages' indices.")
      .def("__repr__",
           [](const AESGCM& gcm) { return fmt::format("<AESGCM on {}>", gcm.device().info().id); });
}

}  // namespace kerngauge::python
