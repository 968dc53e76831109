// The mixture method's network, from rows with holes to a distribution for every cell.
#pragma once

#include "engine/trainer.hpp"
#include "kernels/hide_cells.hpp"
#include "kernels/table_head.hpp"
#include "models/mixture/priors.hpp"
#include "models/mixture/trunk.hpp"

namespace fillnet::mixture {

class Network {
 public:
  // An ensemble's tensors all start with its prefix.
  static std::string name(const std::string& prefix) { return prefix + "network"; }

  Network(Stream&, const std::string& prefix, const Layout&, const Priors&, const Trunk::Design&,
          Random);

  // Hides some observed cells of a batch of `data`, and learns to predict them.
  void step(const Step&, Matrix<const float> data, const Hiding&, const LossWeights&);

  // Returns the head's outputs for a batch of cells. For `trained_on`, see GaussianFill::targets.
  Matrix<float> predict(Matrix<const float> cells, const Dropout& = {},
                        Matrix<float> trained_on = {});

  // Draws the holes of `shown` whose turn is this round. For `reaches`, see TableHead.
  void draw(Matrix<const int> turns, int round, Matrix<const float> reaches, Random);

  // How many neighbouring cells must have one turn.
  int drawn_together() const;

  Parameters& parameters() { return trunk_.parameters(); }

  // The batch: see HideCells and GaussianFill.
  const Buffer<float> shown, targets, filled;

 private:
  TableHead table_head(Matrix<const float> outputs, Matrix<const float> reaches = {}) const;

  Stream& stream_;
  const Layout& layout_;
  Trunk trunk_;
  OperandBuffer features_;
  float row_weight_;

  // The priors and the layout, on the device.
  Buffer<float> mean_, covariance_, least_spreads_, starts_, slopes_;
  Buffer<int> entry_cells_, first_outputs_;
};

}  // namespace fillnet::mixture
