#include "kernels/quantiles.hpp"

#include <vector>

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const Quantiles& k, Share share) {
  const auto select = [&](int member, int row_of_member) {
    const int row = member * k.values.rows + row_of_member;
    std::vector<float> values(k.values[row], k.values[row] + k.values.cols);
    const auto low = values.begin() + k.low_place;
    const auto high = values.begin() + k.high_place;
    std::nth_element(values.begin(), high, values.end());
    std::nth_element(values.begin(), low, high);
    k.bounds[row][0] = *low;
    k.bounds[row][1] = *high;
  };
  cpu::for_each_part(share, k.values.members, k.values.rows,
                     static_cast<double>(k.values.member_size()), select);
}

}  // namespace fillnet
