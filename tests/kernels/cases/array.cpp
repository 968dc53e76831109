#include "tests/kernels/cases/array.hpp"

#include <algorithm>
#include <bit>

namespace fillnet::testing {
namespace {

constexpr size_t kGuardBytes = 256;
constexpr unsigned char kPoison = 0xff;  // NaN as fp32 or bf16, and -1 as an integer
constexpr unsigned char kSentinel = 0x7e;

Type resolve(Type type, const Stream& stream) {
  if (type != Type::operand) return type;
  return stream.uses_bf16() ? Type::bf16 : Type::fp32;
}

}  // namespace

Array::Array(Stream& stream, Shape shape, Type type, const Values& initial, bool guarded)
    : Shape(shape),
      stream_(stream),
      type_(resolve(type, stream)),
      guard_bytes_(guarded ? kGuardBytes : 0),
      before_(size() * element_bytes() + 2 * guard_bytes_, kPoison),
      memory_(stream, before_.size()) {
  std::fill_n(before_.begin(), guard_bytes_, kSentinel);
  std::fill_n(before_.rbegin(), guard_bytes_, kSentinel);
  if (initial) fill(initial);
  reset();
}

void Array::fill(const Values& values) {
  constexpr size_t kWorthThreads = 1 << 19;  // only a benchmark's arrays are so large
#pragma omp parallel for collapse(2) if (size() >= kWorthThreads)
  for (int member = 0; member < members; ++member) {
    for (int row = 0; row < rows; ++row) {
      for (At at{member, row, 0}; at.col < cols; ++at.col) write(at, values(at));
    }
  }
}

void Array::reset() {
  const size_t bytes = before_.size();
  stream_.backend().copy_rows(memory_.as<void>(), bytes, before_.data(), bytes, bytes, 1);
}

void Array::fetch() {
  const size_t bytes = before_.size();
  after_.resize(bytes);
  stream_.backend().copy_rows(after_.data(), bytes, memory_.as<void>(), bytes, bytes, 1);
  for (size_t i = 0; i < guard_bytes_; ++i) {
    if (after_[i] != kSentinel || after_[bytes - 1 - i] != kSentinel) {
      throw std::runtime_error("the kernel wrote outside a buffer");
    }
  }
}

Array::operator Operand() const {
  if (is_bf16()) return operator Matrix<Bf16>();
  return operator Matrix<float>();
}

size_t Array::offset_of(At at) const {
  const size_t index = at.member * member_size() + static_cast<size_t>(at.row) * stride() + at.col;
  return guard_bytes_ + index * element_bytes();
}

// A bf16 is the upper half of a float, which on a little-endian machine is its last two bytes.
double Array::read(const Bytes& bytes, At at) const {
  uint32_t bits = 0;
  if (is_bf16()) {
    std::memcpy(&bits, &bytes[offset_of(at)], 2);
    return std::bit_cast<float>(bits << 16);
  }
  std::memcpy(&bits, &bytes[offset_of(at)], 4);
  if (type_ == Type::int32) return std::bit_cast<int32_t>(bits);
  return std::bit_cast<float>(bits);
}

void Array::write(At at, double value) {
  uint32_t bits = type_ == Type::int32 ? static_cast<int32_t>(value)
                                       : std::bit_cast<uint32_t>(static_cast<float>(value));
  if (is_bf16()) {
    bits >>= 16;
    std::memcpy(&before_[offset_of(at)], &bits, 2);
  } else {
    std::memcpy(&before_[offset_of(at)], &bits, 4);
  }
}

}  // namespace fillnet::testing
