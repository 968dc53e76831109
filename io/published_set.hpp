// MNIST, Fashion-MNIST and CIFAR-10, from a folder with the files that their publishers ship.
#pragma once

#include "io/idx.hpp"

namespace fillnet {

enum class Colours { made_grey, kept };

bool holds_published_set(const std::string& folder);

// Every file that is there, gzipped or not, joined with the training images first. Pixels run from
// 0 to 1. If `most` is not zero, only the first so many images are kept.
LabelledImages read_published_set(const std::string& folder, int most = 0,
                                  Colours = Colours::made_grey);

}  // namespace fillnet
