#include "kernels/batch.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const Gather& k, Share share) {
  cpu::for_each_row(share, k.batch, [&](int member, int row) {
    const float* source = k.data[k.rows.row(member, row - member * k.batch.rows)];
    std::copy_n(source, k.batch.stride(), k.batch[row]);
  });
}

void run_on_cpu(const Tick& k, Share share) {
  cpu::for_each_part(share, k.members, 1, 1, [&](int member, int) { ++k.steps[member]; });
}

}  // namespace fillnet
