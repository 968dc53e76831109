// Makes a GAN's networks, fully connected or convolutional as the recipe says, and its buffers.
#pragma once

#include "engine/network.hpp"
#include "models/gan/recipe.hpp"

namespace fillnet::gan {

inline Operand slice(Operand matrix, int first, int count) {
  if (matrix.is_bf16) return matrix.as<Bf16>().slice(first, count);
  return matrix.as<float>().slice(first, count);
}

struct Workshop {
  Stream& stream;
  const Features& features;
  const Recipe& recipe;
  Random random;
  std::vector<float> mean_row;  // where generators of rows start, if the recipe says so

  // Each takes batches of up to so many rows.
  std::unique_ptr<Network> generator(int rows) const;       // from a latent to a row
  std::unique_ptr<Network> mask_generator(int rows) const;  // to each cell's chance of being seen
  std::unique_ptr<Network> conditional_generator(int rows) const;  // from a row, through a latent
  std::unique_ptr<Network> imputer(int rows) const;                // from a row to a row
  std::unique_ptr<Critic> critic(const std::string& name, int rows) const;

  // GAIN's, which read a row and a mask side by side, and answer for each feature.
  std::unique_ptr<Network> paired(const std::string& name, const std::vector<int>& hidden,
                                  Activation last, int rows) const;

  Buffer<float> buffer(int rows) const { return {stream, {1, rows, features.count()}}; }
  OperandBuffer operand(int rows) const { return {stream, {1, rows, features.count()}}; }
};

}  // namespace fillnet::gan
