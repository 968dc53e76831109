// Rubin's rules: one estimate and one standard error from the analyses of m imputed data sets.
//
//   estimate = mean of the estimates        within = mean of the squared standard errors
//   between  = variance of the estimates    total  = within + (1 + 1/m) between
#pragma once

#include <vector>

namespace fillnet {

struct Estimate {
  double value;
  double std_error;
};

struct Pooled {
  double estimate;
  double std_error;
  double statistic;
  double df;       // Barnard and Rubin (1999)
  double p_value;  // two-sided, against zero
  double low;      // the 95% interval
  double high;
  double riv;     // the relative increase in variance that the holes cause
  double lambda;  // their share of the total variance
  double fmi;     // the fraction of missing information
};

// Needs two or more estimates with positive errors. `complete_df` is the analysis's residual
// degrees of freedom had there been no holes, and may be infinite.
Pooled pool(const std::vector<Estimate>&, double complete_df);

}  // namespace fillnet
