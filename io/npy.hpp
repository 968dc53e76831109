// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "io/array.hpp"

namespace fillnet {

bool is_npy(std::string_view bytes);
Array open_npy(const Bytes&);
std::string npy_header(ElementType, const std::vector<size_t>& shape);

// Images as float32 (N x H x W, and x C if there are several), a table as float64. Holes are NaN.
void write_npy(const Data&, const std::string& path);

// The same in parts: the header for so many rows, and the bytes of some.
std::string npy_header_of(const Schema&, int rows);
std::string npy_rows(const Data&);

}  // namespace fillnet
