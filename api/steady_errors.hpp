// A number's expected error, with less luck in it than the held-out cells' plain root mean square.
//
// Those cells are few, and where a column has rare huge values they have too many of them or, more
// often, none. Two things that are known far better take most of that out:
//
// 1. How far all the observed cells lie from the mean. With e the squared errors and d the squared
//    distances, the regression estimate is   mean(e) + slope(e on d) (mean of all d - mean(d)).
// 2. The error that the model foresees at the real holes. It is often off by about the same factor
// in
//    every column, so each column's own factor is drawn towards the median one, as far as it is
//    noisy.
#pragma once

#include <span>
#include <vector>

#include "models/model.hpp"

namespace fillnet {

// One for each of a table's columns; 0 for a category, or where no cell was held out. `foreseen`
// is Model::foreseen_errors.
std::vector<double> steady_errors(std::span<const HeldOutCell>, const Data& trained_on,
                                  std::span<const double> foreseen);

}  // namespace fillnet
