// A trained model on disk. docs/model-file.md describes the format.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/tensors.hpp"
#include "io/frame.hpp"
#include "missingness/blind_spots.hpp"

namespace fillnet {

// For numbers the root mean square error, for categories the share that is wrong.
struct ColumnError {
  int cells = 0;  // that were held out; with none, `model` was not measured
  double model = 0;
  double baseline = 0;  // of filling in the mean or the mode
};

// All that is known about a model but its tensors.
struct ModelCard {
  std::string method;
  int rows = 0;  // that it was trained on
  std::optional<ImageShape> image;
  std::vector<Column> columns;      // every column of the training data
  std::vector<ColumnError> errors;  // one for each of them

  // These count only the columns that the model sees.
  std::vector<BlindSpot> blind_spots;

  // How many held-out cells fell into each twentieth of their predicted distribution.
  std::array<int, 20> quantile_counts{};

  std::vector<int> unseen_pixels;  // the cells of an image that were never observed
};

struct ModelFile {
  ModelCard card;
  Tensors tensors;
};

std::string encode_model(const ModelFile&);

// Checks the card. Whether the tensors suit it is for the method to say.
ModelFile decode_model(std::string_view bytes);

}  // namespace fillnet
