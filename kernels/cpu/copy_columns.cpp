#include "kernels/copy_columns.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const CopyColumns& k, Share share) {
  cpu::with_type(k.input, [&](auto input) {
    cpu::with_type(k.output, [&](auto output) {
      cpu::for_each_row(share, input, [&](int, int row) {
        std::copy_n(input[row] + k.input_start, k.count, output[row] + k.output_start);
      });
    });
  });
}

}  // namespace fillnet
