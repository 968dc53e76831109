// The constants of the experiments that made the thesis's tables. Where its text and its code
// differ, these follow the code; docs/imputelm.md lists the differences.
#pragma once

#include <string>

#include "missingness/simulator.hpp"
#include "models/recipe.hpp"

namespace fillnet {

struct Experiment {
  std::string data;
  Mechanism mechanism = Mechanism::mcar;
  double level = 0.2;
  double incomplete = 0.4;  // the share of the images that get holes
  std::string method = "imputelm";
  Settings settings;  // what is left at zero is the thesis's

  // Variants.
  std::optional<int> code;  // the width of the PDAE's; 0 for no encoder
  bool zero_placeholder = false;
  PredictorKind predictor = PredictorKind::mlp;
  bool true_masks = false;
  float kl_weight = 0;

  // For a quick look.
  int images = 0;
  int width = 2000;
  int mask_epochs = 10;

  DeviceOptions device;
  std::string sheets;
};

// Every seed has the same incomplete images, and the same images to score the classifier on.
inline constexpr Random kSplits{42};
inline constexpr double kClassifierTestShare = 0.4;

// Throws if the thesis gives no constants near that level.
Strength thesis_strength(Mechanism, double level, const ImageShape&);

Recipe thesis_recipe(const Experiment&);

}  // namespace fillnet
