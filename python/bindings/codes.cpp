// The class ReedSolomon.
#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <deque>
#include <kerngauge/reed_solomon.hpp>
#include <set>

#include "devices.hpp"
#include "elements.hpp"
#include "integers.hpp"
#include "operand.hpp"
#include "pickling.hpp"
#include "system/text.hpp"

namespace kerngauge::python {
namespace {

constexpr std::array matrix_names{"cauchy", "vandermonde"};

const char* matrix_name(const ReedSolomon& code) {
  return matrix_names[static_cast<std::size_t>(code.matrix())];
}

void make_code(ReedSolomon* self, nb::handle k, nb::handle m, const std::string& matrix,
               nb::handle where) {
  const auto* const found = std::ranges::find(matrix_names, system::lower_case(matrix));
  if (found == matrix_names.end())
    throw InvalidArgument(fmt::format("the matrix is 'cauchy' or 'vandermonde', not '{}'", matrix));
  const auto kind = static_cast<ReedSolomon::Matrix>(found - matrix_names.begin());
  const Device device = device_named(where);
  without_gil([&, data = size_from(k, "k"), parity = size_from(m, "m")] {
    new (self) ReedSolomon(data, parity, kind, device);
  });
}

constexpr const char* view_as_bytes = "to code other items as their bytes, pass x.view(uint8)";

/// The length of the shards in a 2-D array, which must have `count` of them.
std::size_t row_length(const Operand& array, std::size_t count, const char* what) {
  array.require_bytes(view_as_bytes);
  if (array.rows() == count) return array.size() / count;
  throw InvalidArgument(
      fmt::format("{} must be a list of {} shards, or a 2-D array with one in each of {} rows{}",
                  what, count, count, array.rows() ? fmt::format(", not {}", *array.rows()) : ""));
}

/// Shards that are objects of their own, all of one length and in one kind of memory.
class ShardList {
 public:
  /// A shard may be None only if `has_gaps`. Those whose numbers are in `written` must be writable.
  ShardList(const ReedSolomon& code, nb::handle shards, std::size_t count, bool has_gaps = false,
            const std::set<std::size_t>& written = {})
      : device_(code.device()), objects_(shards) {
    if (objects_.size() != count)
      throw InvalidArgument(
          fmt::format("this call takes {} shards, not {}", count, objects_.size()));
    for (std::size_t i = 0; i < count; ++i) {
      if (objects_[i].is_none()) {
        if (!has_gaps) {
          throw nb::type_error(
              fmt::format("shard {} is None, which only repair takes, and only without lost=", i)
                  .c_str());
        }
        missing_.push_back(i);
        continue;
      }
      const Operand& shard =
          written.contains(i)
              ? present_.emplace_back(objects_[i], device_, Access::write, "each lost shard")
              : present_.emplace_back(objects_[i], device_, Access::read, "each shard");
      shard.require_bytes(view_as_bytes);
      numbers_.push_back(i);
      if (shard.size() != length()) {
        throw InvalidArgument(fmt::format(
            "the shards must have equal lengths, but number {} has {} bytes and number {} has {}",
            numbers_[0], length(), i, shard.size()));
      }
      if (shard.on_gpu() != on_gpu())
        throw InvalidArgument("the shards must all be on the GPU, or all in host memory");
    }
    if (missing_.size() <= code.m()) return;
    throw InvalidArgument(
        fmt::format("too few shards: a repair needs {} of the {}, and there are {}", code.k(),
                    count, present_.size()));
  }

  [[nodiscard]] bool on_gpu() const { return present_[0].on_gpu(); }
  [[nodiscard]] std::size_t length() const { return present_[0].size(); }
  [[nodiscard]] const std::vector<std::size_t>& missing() const { return missing_; }

  template <class Span>
  [[nodiscard]] std::vector<Span> spans() const {
    std::vector<Span> all;
    for (const Operand& shard : present_) all.emplace_back(shard.host_bytes());
    return all;
  }

  /// New shards in host memory: a 2-D array of the same library, or else a list of bytes.
  [[nodiscard]] std::pair<nb::object, std::vector<ByteSpan>> new_shards(std::size_t count) const {
    std::vector<ByteSpan> rows;
    if (const nb::object array = present_[0].like(nb::make_tuple(count, length()));
        !array.is_none()) {
      const ByteSpan all = Operand(array, device_, Access::write, "the result").host_bytes();
      for (std::size_t i = 0; i < count; ++i) rows.push_back(all.subspan(i * length(), length()));
      return {array, rows};
    }
    nb::list list;
    for (std::size_t i = 0; i < count; ++i) {
      list.append(new_bytes(length()));
      rows.push_back(room_in(list[i]));
    }
    return {list, rows};
  }

  /// Copies each shard that is present to the row of its number.
  void copy_to(const std::vector<ByteSpan>& rows) const {
    for (std::size_t i = 0; i < present_.size(); ++i)
      std::ranges::copy(present_[i].host_bytes(), rows[numbers_[i]].begin());
  }

  /// Shards on a GPU as the rows of one new array.
  [[nodiscard]] nb::object stacked() const {
    nb::object array = present_[0].like(nb::make_tuple(objects_.size(), length()));
    const Operand whole(array, device_, Access::write, "the result");
    const Buffer rows = whole.tensor().buffer(device_);
    for (std::size_t i = 0; i < present_.size(); ++i) {
      const auto order = order_of(device_, whole, present_[i]);
      const Buffer shard = present_[i].tensor().buffer(device_);
      order.second.take(order.first, [&] {
        order.first.copy(shard, rows.slice(numbers_[i] * length(), length()));
      });
    }
    return array;
  }

 private:
  Device device_;
  nb::tuple objects_;
  std::deque<Operand> present_;
  std::vector<std::size_t> numbers_, missing_;
};

nb::object encoded(const ReedSolomon& code, nb::handle data, nb::handle out) {
  if (!is_one_array(data)) {
    if (!out.is_none()) throw InvalidArgument("out goes with a 2-D array of shards, not a list");
    const ShardList shards(code, data, code.k());
    if (shards.on_gpu()) return encoded(code, shards.stacked(), out);
    const auto parity = shards.new_shards(code.m());
    without_gil([&] { code.encode(shards.spans<ConstByteSpan>(), parity.second); });
    return parity.first;
  }
  const Operand in(data, code.device(), Access::read, "data");
  const std::size_t length = row_length(in, code.k(), "data");
  if (!out.is_none()) {
    const Operand given(out, code.device(), Access::write, "out");
    if (given.rows()) given.require_bytes(view_as_bytes);
    if (given.rows().value_or(code.m()) != code.m()) {
      throw InvalidArgument(
          fmt::format("the parity takes {} rows, not {} as out has", code.m(), *given.rows()));
    }
  }
  return apply(code.device(), in,
               out.is_none() ? in.like(nb::make_tuple(code.m(), length)) : nb::borrow(out),
               code.m() * length, [&](const auto&... at) { code.encode(at...); });
}

bool is_verified(const ReedSolomon& code, nb::handle given) {
  const std::size_t count = code.k() + code.m();
  if (!is_one_array(given)) {
    const ShardList shards(code, given, count);
    if (shards.on_gpu()) return is_verified(code, shards.stacked());
    return without_gil([&] { return code.verify(shards.spans<ConstByteSpan>()); });
  }
  const Operand shards(given, code.device(), Access::read, "shards");
  row_length(shards, count, "shards");
  if (!shards.on_gpu()) return without_gil([&] { return code.verify(shards.host_bytes()); });
  const Buffer whole = shards.tensor().buffer(code.device());
  return on_default_stream(code.device(), {&shards}, [&] { return code.verify(whole); });
}

void repair_in_place(const ReedSolomon& code, nb::handle given,
                     const std::vector<std::size_t>& lost) {
  const std::size_t count = code.k() + code.m();
  if (!is_one_array(given)) {
    const ShardList shards(code, given, count, false, {lost.begin(), lost.end()});
    if (shards.on_gpu()) throw InvalidArgument("on a GPU, a repair in place takes one 2-D array");
    return without_gil([&] { code.repair(shards.spans<ByteSpan>(), lost); });
  }
  const Operand shards(given, code.device(), Access::write, "shards");
  row_length(shards, count, "shards");
  if (!shards.on_gpu()) return without_gil([&] { code.repair(shards.host_bytes(), lost); });
  const auto order = order_of(code.device(), shards, shards);
  const Buffer whole = shards.tensor().buffer(code.device());
  without_gil(
      [&] { order.second.take(order.first, [&] { code.repair(whole, lost, order.first); }); });
}

nb::object repaired(const ReedSolomon& code, nb::handle given, nb::handle lost) {
  if (!lost.is_none()) {
    std::vector<std::size_t> numbers;
    const nb::object plain = as_builtin(lost);
    if (!nb::isinstance<nb::iterable>(plain))
      throw nb::type_error("lost is a list of shards' numbers");
    for (const nb::handle number : plain) {
      if (PyBool_Check(number.ptr()))
        throw nb::type_error("lost holds shards' numbers, not a mask");
      numbers.push_back(size_from(number, "a lost shard's number"));
    }
    repair_in_place(code, given, numbers);
    return nb::borrow(given);
  }
  if (is_one_array(given))
    throw InvalidArgument("give lost= with an array, or a list that has None for each lost shard");
  const ShardList shards(code, given, code.k() + code.m(), true);
  if (shards.on_gpu()) {
    nb::object whole = shards.stacked();
    repair_in_place(code, whole, shards.missing());
    return whole;
  }
  const auto whole = shards.new_shards(code.k() + code.m());
  without_gil([&] {
    shards.copy_to(whole.second);
    code.repair(whole.second, shards.missing());
  });
  return whole.first;
}

}  // namespace

void bind_codes(nb::module_& module) {
  nb::class_<ReedSolomon>(
      module, "ReedSolomon",
      "An erasure code of k data shards and m parity shards, any k of which give back the rest.\n\n"
      "Up to 256 shards, 'cauchy' writes ISA-L's bytes and 'vandermonde' Backblaze's. 'cauchy'\n"
      "goes on to 65,536 shards, whose length must then be even. Shards are the rows of a 2-D\n"
      "array, or a list of bytes or arrays.")
      .def("__init__", make_code, "k"_a, "m"_a, "matrix"_a = "cauchy", "device"_a = nb::none())
      .def_prop_ro("k", &ReedSolomon::k, "The number of data shards.")
      .def_prop_ro("m", &ReedSolomon::m, "The number of parity shards.")
      .def_prop_ro("matrix", matrix_name, "'cauchy' or 'vandermonde'.")
      .def_prop_ro(
          "device", [](const ReedSolomon& code) { return code.device().info().id; },
          "Its device's id.")
      .def(
          "encode", encoded, "data"_a, nb::kw_only(), "out"_a = nb::none(),
          "The m parity shards of the k data shards.\n\n"
          "Arrays give a 2-D array of uint8 from the same library, or fill `out`. A list of bytes\n"
          "gives a list of bytes.")
      .def("verify", is_verified, "shards"_a,
           "Whether the parity among all k + m shards is that of their data.")
      .def("repair", repaired, "shards"_a, "lost"_a = nb::none(),
           "All k + m shards, from a list that has None for each lost one.\n\n"
           "With `lost`, the shards of those numbers are overwritten in place instead.")
      .def("__reduce__",
           [](const ReedSolomon& code) {
             return reduced_to("code_1", code.k(), code.m(), matrix_name(code),
                               code.device().info().id);
           })
      .def("__repr__", [](const ReedSolomon& code) {
        return fmt::format("<ReedSolomon({}, {}, '{}') on {}>", code.k(), code.m(),
                           matrix_name(code), code.device().info().id);
      });
}

}  // namespace kerngauge::python
