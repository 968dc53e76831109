#include "kernels/matmul.hpp"

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/product.hpp"

namespace fillnet {

void run_on_cpu(const Matmul& k, Share share) {
  const Operand& output = k.output;
  const double operations = static_cast<double>(output.member_size()) * k.depth() / 32;
  const int parts = divide_up(cpu::threads_for(share, operations * output.members), output.members);

  // Each thread reads all of one operand and a slice of the other, so slice the larger one.
  const bool by_rows = output.rows >= output.cols;
  const int rows = by_rows ? divide_up(output.rows, parts) : output.rows;
  const int cols = by_rows ? output.cols : round_up(divide_up(output.cols, parts), 32);
  const int blocks = divide_up(output.rows, rows) * divide_up(output.cols, cols);

  cpu::for_each_part(share, output.members, blocks, operations, [&](int member, int index) {
    const int row = by_rows ? index * rows : 0;
    const int col = by_rows ? 0 : index * cols;
    const cpu::Block block{member, row, std::min(rows, output.rows - row), col,
                           std::min(cols, output.cols - col)};
    cpu::with_type(output, [&](auto typed) {
      cpu::multiply_block(k, block, typed[member * output.rows + row] + col, output.stride());
    });
  });
}

}  // namespace fillnet
