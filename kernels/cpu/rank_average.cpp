#include "kernels/rank_average.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const RankAverage& k, Share) {
  const std::span values(k.values, k.count);
  k.team->sum(values);
  cpu::vectorised([values, share = 1 / static_cast<float>(k.team->size)] {
    for (float& value : values) value *= share;
  });
}

}  // namespace fillnet
