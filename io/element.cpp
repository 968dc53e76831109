#include "io/element.hpp"

#include <Eigen/Core>  // for a 16-bit float
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace fillnet {
namespace {

static_assert(std::endian::native == std::endian::little);

// Calls use(T{}) for the type's T. Returns whether there is one.
template <class Use>
bool with_type(ElementType type, Use use) {
  const auto try_type = [&](char kind, auto zero) {
    if (type.kind != kind || type.size != sizeof(zero)) return false;
    use(zero);
    return true;
  };
  return try_type('f', float{}) || try_type('u', uint8_t{}) || try_type('f', double{}) ||
         try_type('f', Eigen::half{}) || try_type('b', uint8_t{}) || try_type('u', uint16_t{}) ||
         try_type('u', uint32_t{}) || try_type('u', uint64_t{}) || try_type('i', int8_t{}) ||
         try_type('i', int16_t{}) || try_type('i', int32_t{}) || try_type('i', int64_t{});
}

template <class T>
T nearest(double value) {
  const auto low = static_cast<double>(std::numeric_limits<T>::lowest());
  const auto high = static_cast<double>(std::numeric_limits<T>::max());
  if (value >= high) return std::numeric_limits<T>::max();
  return static_cast<T>(std::max(std::is_integral_v<T> ? std::round(value) : value, low));
}

}  // namespace

bool is_supported(ElementType type) {
  return with_type(type, [](auto) {});
}

double load_element(const char* bytes, ElementType type) {
  double value = 0;
  with_type(type, [&]<class T>(T) {
    std::array<char, sizeof(T)> raw;
    std::copy_n(bytes, sizeof(T), raw.begin());
    if (type.big_endian) std::ranges::reverse(raw);
    value = static_cast<double>(std::bit_cast<T>(raw));
  });
  return value;
}

void store_element(double value, ElementType type, char* bytes) {
  if (type.kind == 'b') value = std::min(value, 1.0);
  with_type(type, [&]<class T>(T) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(nearest<T>(value));
    if (type.big_endian) std::ranges::reverse(raw);
    std::ranges::copy(raw, bytes);
  });
}

}  // namespace fillnet
