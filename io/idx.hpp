// The formats in which MNIST (IDX) and CIFAR-10 (binary batches) are published.
#pragma once

#include "io/array.hpp"

namespace fillnet {

bool is_idx(std::string_view bytes);
Array open_idx(const Bytes&);
std::string idx_header(ElementType, const std::vector<size_t>& shape);

bool is_cifar(const Bytes&);
Array open_cifar(const Bytes&);

// Whole data sets, gzipped or not, with their values as stored: 0 to 255.
struct LabelledImages {
  Data images;
  std::vector<int> labels;
};
LabelledImages read_idx(const std::string& images_path, const std::string& labels_path);
LabelledImages read_cifar(const std::string& batch_path);

}  // namespace fillnet
