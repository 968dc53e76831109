// The shape of a GAN's generators.
#pragma once

#include <vector>

#include "engine/tensors.hpp"

namespace fillnet::gan {

// What GAMIN puts in the holes before its imputer sees them: a generated row, uniform noise
// (Table 5's "w/o subs"), or a row that is generated from the observed cells (Eq. 18).
enum class Substitution { generated, uniform, conditional };

// What a saved model must remember. A network's widths are those of its hidden layers or, if it is
// convolutional, the channels at each halving of the image.
struct Design {
  bool is_convolutional = false;
  int latent = 128;
  std::vector<int> generator = {256, 512};
  std::vector<int> imputer = {784, 784};
  int candidates = 20;  // fills of a row, to rank or to average
  float noise = 1;      // uniform noise in a hole runs from 0 to this
  Substitution substitution = Substitution::generated;
  float sharpness = 100;  // gamma

  static Design load(const Tensors&);
  void save(Tensors&) const;
};

}  // namespace fillnet::gan
