// How like the true holes a model's are (the imputeLM thesis, Table 4.4.1).
#pragma once

#include "missingness/holes.hpp"

namespace fillnet {

// For each column, the share of the rows that hide it.
std::vector<double> average_mask(const Holes&);

// The mean number of unbroken runs of holes in a row: 1 for a patch, and many for speckle. Averages
// cannot tell those apart.
double runs_per_row(const Holes&);

struct MaskMeasures {
  double rmse;         // between the two average masks
  double correlation;  // likewise; 0 if either is flat
  double accuracy;     // the share of cells on which the masks of the same row agree
};

// Both have the same shape.
MaskMeasures compare_masks(const Holes& truth, const Holes& learned);

}  // namespace fillnet
