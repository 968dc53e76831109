// One number in a binary file.
#pragma once

#include <cstddef>

namespace fillnet {

struct ElementType {
  char kind;  // as NumPy has it: 'f'loat, 'i'nteger, 'u'nsigned or 'b'oolean
  size_t size;
  bool big_endian = false;

  bool operator==(const ElementType&) const = default;
};

bool is_supported(ElementType);
double load_element(const char* bytes, ElementType);

// Stores the nearest value that the type has.
void store_element(double value, ElementType, char* bytes);

}  // namespace fillnet
