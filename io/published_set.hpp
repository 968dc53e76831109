// MNIST, Fashion-MNIST and CIFAR-10, from a folder with the files that their publishers ship.
#pragma once

#include "io/idx.hpp"

namespace fillnet {

// Every file that is there, gzipped or not, joined with the training images first. They are made
// grey, from 0 to 1. If `most` is not zero, only the first so many are kept.
LabelledImages read_published_set(const std::string& folder, int most = 0);

}  // namespace fillnet
