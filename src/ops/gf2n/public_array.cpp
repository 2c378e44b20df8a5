// Arithmetic on GF2nArray: the checks that operands belong together, and broadcasting.
#include <fmt/format.h>

#include <kerngauge/gf2n.hpp>

#include "device/operands.hpp"
#include "ops/gf2n/field.hpp"

namespace kerngauge {
namespace {

void require_in(const GF2n& field, const GF2nArray& array) {
  if (field == array.field()) return;
  device::require_on(field.device(), array.field().device(), "array");
  throw InvalidArgument(fmt::format("an array in {} does not mix with {}; their moduli differ",
                                    array.field().name(), field.name()));
}

/// The operands with a single element second, as an engine takes them.
std::pair<const GF2nArray&, const GF2nArray&> matched(const GF2nArray& a, const GF2nArray& b) {
  require_in(a.field(), b);
  if (a.size() == b.size() || b.size() == 1) return {a, b};
  if (a.size() == 1) return {b, a};
  throw InvalidArgument(fmt::format(
      "arrays of {} and {} elements do not match; the lengths must be equal, or one of them 1",
      a.size(), b.size()));
}

/// Checks a call that writes to `out`, and gives the stream for it.
const Stream& stream_for(const GF2n& field, const GF2nArray& a, const GF2nArray& b,
                         const GF2nArray& out, const std::optional<Stream>& stream) {
  require_in(field, a);
  require_in(field, out);
  if (a.size() != out.size()) {
    throw InvalidArgument(
        fmt::format("the result has {} elements, but `out` has {}", a.size(), out.size()));
  }
  const device::Region to = device::extent(out.buffer());
  device::require_same_or_apart(device::extent(a.buffer()), to);
  device::require_same_or_apart(device::extent(b.buffer()), to);
  const Stream& usual = field.implementation().stream();
  if (!stream) return usual;
  device::require_on(field.device(), stream->device(), "stream");
  // The operands and `out` were made on the default stream, and may not be ready.
  if (&stream->queue() != &usual.queue()) stream->wait(usual.record());
  return *stream;
}

void require_within(std::size_t size, std::size_t first, std::size_t count) {
  if (first <= size && count <= size - first) return;
  throw InvalidArgument(fmt::format("index {} is past the end of an array of {} elements",
                                    std::max(first, size), size));
}

}  // namespace

void GF2n::add(const GF2nArray& a, const GF2nArray& b, const GF2nArray& out,
               const std::optional<Stream>& stream) const {
  const auto [many, other] = matched(a, b);
  const Stream& on = stream_for(*this, many, other, out, stream);
  if (out.size() != 0) field_->engine().add(many.buffer(), other.buffer(), out.buffer(), on);
}

void GF2n::multiply(const GF2nArray& a, const GF2nArray& b, const GF2nArray& out,
                    const std::optional<Stream>& stream) const {
  const auto [many, other] = matched(a, b);
  const Stream& on = stream_for(*this, many, other, out, stream);
  if (out.size() != 0) field_->engine().multiply(many.buffer(), other.buffer(), out.buffer(), on);
}

void GF2n::square(const GF2nArray& a, const GF2nArray& out,
                  const std::optional<Stream>& stream) const {
  const Stream& on = stream_for(*this, a, a, out, stream);
  if (out.size() != 0) field_->engine().square(a.buffer(), out.buffer(), on);
}

GF2nArray::GF2nArray(GF2n field, Buffer buffer)
    : field_(std::move(field)), buffer_(std::move(buffer)) {}

std::size_t GF2nArray::size() const { return buffer_.size() / field_.element_bytes(); }

GF2nArray GF2nArray::part(std::size_t first, std::size_t count) const {
  require_within(size(), first, count);
  const auto& field = field_.implementation();
  GF2nArray out(field_, field.allocate(count));
  field.stream().copy(field.engine().part(buffer_, first, count), out.buffer_);
  return out;
}

Polynomial GF2nArray::at(std::size_t index) const {
  require_within(size(), index, 1);
  return Polynomial::from_bytes(
      field_.implementation().engine().part(buffer_, index, 1).download());
}

std::vector<Polynomial> GF2nArray::to_list() const {
  const Bytes packed = to_bytes();
  const std::size_t each = field_.element_bytes();
  std::vector<Polynomial> list(size());
  for (std::size_t i = 0; i < list.size(); ++i)
    list[i] = Polynomial::from_bytes({&packed[i * each], each});
  return list;
}

std::vector<std::string> GF2nArray::to_hex() const {
  std::vector<std::string> texts(size());
  std::ranges::transform(to_list(), texts.begin(), &Polynomial::hex);
  return texts;
}

Bytes GF2nArray::to_bytes() const { return buffer_.download(); }

bool operator==(const GF2nArray& a, const GF2nArray& b) {
  return a.field_ == b.field_ && a.size() == b.size() &&
         !a.field_.implementation().differ(a.buffer_, b.buffer_);
}

GF2nArray operator+(const GF2nArray& a, const GF2nArray& b) {
  GF2nArray out(a.field_, a.field_.implementation().allocate(matched(a, b).first.size()));
  a.field_.add(a, b, out);
  return out;
}

GF2nArray operator*(const GF2nArray& a, const GF2nArray& b) {
  GF2nArray out(a.field_, a.field_.implementation().allocate(matched(a, b).first.size()));
  a.field_.multiply(a, b, out);
  return out;
}

GF2nArray operator/(const GF2nArray& a, const GF2nArray& b) {
  matched(a, b);
  GF2nArray inverses = b.inverse();
  if (a.size() != b.size() && a.size() != 1) return a * inverses;
  a.field_.multiply(a, inverses, inverses);
  return inverses;
}

GF2nArray GF2nArray::square() const {
  GF2nArray out(field_, field_.implementation().allocate(size()));
  field_.square(*this, out);
  return out;
}

GF2nArray GF2nArray::inverse() const { return {field_, field_.implementation().inverse(buffer_)}; }

GF2nArray GF2nArray::pow(const Exponent& exponent) const {
  return {field_, field_.implementation().power(buffer_, exponent)};
}

GF2nArray GF2nArray::sqrt() const { return {field_, field_.implementation().square_root(buffer_)}; }

GF2nArray GF2nArray::trace() const { return {field_, field_.implementation().trace(buffer_)}; }

GF2nArray GF2nArray::dot(const GF2nArray& other) const {
  const auto [many, second] = matched(*this, other);
  if (many.size() == 0) return field_.zeros(1);
  const auto& field = field_.implementation();
  GF2nArray out(field_, field.allocate(1));
  field.engine().dot(many.buffer_, second.buffer_, out.buffer_, field.stream());
  return out;
}

GF2nArray GF2nArray::evaluate(const GF2nArray& points) const {
  require_in(field_, points);
  return {field_, field_.implementation().evaluate(buffer_, points.buffer_)};
}

}  // namespace kerngauge
