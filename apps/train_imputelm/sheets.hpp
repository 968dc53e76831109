// The pictures of a run. Each goes to PREFIX.KIND.png.
#pragma once

#include <string>

#include "engine/tensors.hpp"
#include "missingness/data.hpp"
#include "missingness/holes.hpp"

namespace fillnet {

struct Sheets {
  std::string prefix;
  ImageShape shape;

  // A row for each of the three.
  void fills(const Data& truth, const Data& holed, const Data& filled) const;

  // A row for each of the two: some single masks, and then the average of all. White is a hole.
  void masks(const Holes& simulated, const Holes& learned) const;

  // What some units of a first layer, pixels x units, respond to. Grey is a weight of zero.
  void weights(const Tensor&) const;
};

}  // namespace fillnet
