// Each member's Gaussian, whose fill is where the member's guesses start.
//
// It is fitted to the rows that the member trains on, so that held-out rows are new to both.
#pragma once

#include "engine/batches.hpp"
#include "models/mixture/layout.hpp"

namespace fillnet::mixture {

struct Priors {
  // The lists must be in a random order, since only their first rows are used.
  Priors(const Data&, const Layout&, const RowLists&, int threads);

  // Those of one saved member.
  Priors(const Layout&, const Tensors&, const std::string& prefix, int member);
  void save(const std::string& prefix, Tensors&) const;

  int members, numbers, group_size;
  std::vector<float> means;        // members x numbers
  std::vector<float> covariances;  // members x numbers x group_size
  float row_weight = 0;            // see GaussianFill
};

}  // namespace fillnet::mixture
