// Two surveys of the distributions that trained members give a table's numbers.
#pragma once

#include <vector>

#include "models/mixture/member.hpp"

namespace fillnet::mixture {

// For each number, how far a draw may stray: see GaussianMixture::draw. It is as far as any
// observed cell does when it is hidden, so a column that has rare huge values keeps them in its
// draws.
std::vector<float> measure_reaches(const Data&, const Layout&, Ensemble&, Random);

// See Model::foreseen_errors.
std::vector<double> foresee_errors(const Data&, const Layout&, Ensemble&);

}  // namespace fillnet::mixture
