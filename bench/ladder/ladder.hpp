// Four GPU kernels, each written several times: from the first way that one thinks of, up to the
// one that fillnet runs. `bench_kernels ladder` checks them and times them in this order.
#pragma once

#include <vector>

#include "kernels/adam.hpp"
#include "kernels/column_sums.hpp"
#include "kernels/mar.hpp"
#include "kernels/matmul.hpp"

namespace fillnet::ladder {

// It takes the production kernel's arguments, and stands in for its run_on_gpu.
template <class Kernel>
struct Rung {
  const char* technique;
  void (*run)(const Kernel&, Gpu&);
  bool needs_bf16 = false;
};

// The lower rungs take any size, but leave out the options.
std::vector<Rung<AdamUpdate>> adam_rungs();
std::vector<Rung<ColumnSums>> column_sums_rungs();  // never adding to the sums
std::vector<Rung<Mar>> mar_rungs();                 // never MNAR
std::vector<Rung<Matmul>> matmul_rungs();           // output = a b, into fp32

}  // namespace fillnet::ladder
