#include "measure/judge/stage.hpp"

namespace kerngauge::measure {
namespace {

using Role = Operand::Role;

/// Poison is huge as a float of any size, so that no tolerance lets it pass. It is no NaN, which
/// may be the right answer and which `max` passes over. It changes with each launch, in its sign
/// and its lowest bits, so that no use of it is right by luck every time.
std::uint8_t poison_for(bool is_float, std::uint64_t turn) {
  constexpr std::array<std::uint8_t, 4> of_integers{0xa5, 0x5a, 0xc3, 0x3c};
  if (is_float) return turn % 2 == 0 ? 0xfa : 0x7a;
  return of_integers[turn % of_integers.size()];
}

}  // namespace

Stage::Stage(const Stream& stream, std::vector<Operand> operands, std::uint64_t seed)
    : stream_(stream), inspector_(stream), operands_(std::move(operands)) {
  // Each array has its own guard pattern, so that a copy from one zone to another shows.
  for (const Operand& operand : operands_) {
    const bool is_read = operand.is_filled && operand.type.is_float();
    of_kernel_.push_back(
        guarded(operand.bytes(), ++seed, is_read ? std::optional(operand.type) : std::nullopt));
    of_reference_.emplace_back();
    if (operand.reference_type)
      of_reference_.back() = guarded(operand.count * operand.reference_type->bytes, ++seed, {});
  }
}

Stage::Array Stage::guarded(std::uint64_t bytes, std::uint64_t seed,
                            std::optional<Element> nan_type) const {
  GuardedBuffer buffer(stream_.device(), bytes, seed, nan_type);
  Buffer pattern(stream_.device(), buffer.pattern());
  return {std::move(buffer), std::move(pattern)};
}

std::uint64_t Stage::bytes_for(std::span<const Operand> operands) {
  std::uint64_t bytes = 0;
  for (const Operand& operand : operands)
    bytes += operand.bytes() +
             (operand.reference_type ? operand.count * operand.reference_type->bytes : 0);
  return bytes;
}

Store Stage::array(std::size_t operand, bool of_reference) const {
  if (of_reference && of_reference_[operand])
    return {*operands_[operand].reference_type, of_reference_[operand]->buffer.data()};
  return {operands_[operand].type, of_kernel_[operand].buffer.data()};
}

void Stage::prepare(const Starts& starts, bool with_outputs) {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Operand& operand = operands_[i];
    const Buffer& data = of_kernel_[i].buffer.data();
    // An input that has passed its check since it was loaded needs no new copy.
    const bool is_loaded = operand.role == Role::input && loaded_set_ &&
                           (!operand.varies || loaded_set_ == starts.set);
    if (is_loaded || (operand.role == Role::output && !with_outputs)) continue;
    if (starts.of_kernel[i]) {
      starts.of_kernel[i]->copy_to(data, stream_);
    } else {
      stream_.fill(data, poison_for(operand.type.is_float(), resets_));
    }
  }
  loaded_set_ = starts.set;
  inspector_.scrub(poison_for(true, resets_));
}

void Stage::reset(const Starts& starts) {
  prepare(starts, true);
  ++resets_;
}

void Stage::reset_for_reference(const Starts& starts) {
  prepare(starts, false);
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (starts.of_reference[i]) {
      starts.of_reference[i]->copy_to(of_reference_[i]->buffer.data(), stream_);
    } else if (of_reference_[i]) {
      stream_.fill(of_reference_[i]->buffer.data(), reference_junk);
    }
  }
}

void Stage::restore(const Starts& starts) const {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].role != Role::input && starts.of_kernel[i])
      starts.of_kernel[i]->copy_to(of_kernel_[i].buffer.data(), stream_);
  }
}

void Stage::warm() const {
  for (const Array& array : of_kernel_) inspector_.touch(array.buffer.data());
}

void Stage::sort_unordered(bool of_reference) const {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (!operands_[i].is_unordered || (of_reference && !of_reference_[i])) continue;
    const Store output = array(i, of_reference);
    const Store in_order(sorted(output.read(0, output.size(), stream_)));
    in_order.copy_to(*output.on_device(), stream_);
    stream_.finish();  // The upload reads `in_order`.
  }
}

std::vector<Trespass> Stage::trespasses(const Starts& starts) const {
  std::vector<std::pair<Store, Store>> pairs;
  std::vector<std::string> places;
  const auto add_zones = [&](const Array& array, const std::string& where) {
    for (const Buffer& zone : array.buffer.zones()) {
      pairs.emplace_back(Store(u8, zone), Store(u8, array.pattern));
      places.push_back(where);
    }
  };
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const std::string& name = operands_[i].name;
    add_zones(of_kernel_[i], "outside " + name);
    if (of_reference_[i]) add_zones(*of_reference_[i], "by the reference kernel outside " + name);
    if (operands_[i].role != Role::input) continue;
    pairs.emplace_back(array(i), *starts.of_kernel[i]);
    places.push_back("into the input " + name);
  }
  std::vector<Trespass> all;
  for (std::size_t i = 0; const std::uint64_t bytes : inspector_.differences(pairs)) {
    const std::string& where = places[i++];
    if (bytes == 0) continue;
    if (all.empty() || all.back().where != where) all.push_back({0, where});
    all.back().bytes += bytes;
  }
  return all;
}

}  // namespace kerngauge::measure
