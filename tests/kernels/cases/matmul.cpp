#include "kernels/matmul.hpp"

#include "kernels/column_sums.hpp"
#include "tests/kernels/cases/reference.hpp"
#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

struct Form {
  bool transpose_a = false, transpose_b = false, bias = false, add = false, relu = false;
  Type output = Type::operand;
};

template <Form kForm>
void matmul(Trial& t) {
  const Size size = t.size();
  const auto operand = [&](int rows, int cols, bool transposed) -> const Array& {
    if (transposed) std::swap(rows, cols);
    return t.input({size.members, rows, cols}, Type::operand, t.uniform(-1, 1));
  };
  const Array& a = operand(size.rows, size.depth, kForm.transpose_a);
  const Array& b = operand(size.depth, size.cols, kForm.transpose_b);
  const Array& bias = t.input({size.members, 1, size.cols}, kForm.output, t.uniform(-1, 1));
  const Array& output =
      kForm.add ? t.updated(size, kForm.output, t.uniform(-1, 1)) : t.output(size, kForm.output);

  t.run(Matmul{a, kForm.transpose_a, b, kForm.transpose_b, kForm.bias ? Operand(bias) : Operand(),
               kForm.add, kForm.relu, output},
        2. * size.all_rows() * size.cols * size.depth);

  const auto product = [&](At at) {
    return reference::sum(size.depth, [&](int i) {
      return (kForm.transpose_a ? a(at.member, i, at.row) : a(at.member, at.row, i)) *
             (kForm.transpose_b ? b(at.member, at.col, i) : b(at.member, i, at.col));
    });
  };
  const auto element = [&](At at) {
    double sum = product(at);
    if (kForm.bias) sum += bias(at.member, 0, at.col);
    if (kForm.add) sum += output(at);
    return kForm.relu ? std::max(sum, 0.) : sum;
  };
  // Some of cuBLASLt's kernels round the product to bf16 before they add the bias.
  const auto early_rounding = [&](At at) {
    return kForm.bias && output.is_bf16() ? kBf16Rounding * std::abs(product(at)) : 0;
  };
  t.expect("output", output, element, t.product_tolerance(size.depth), early_rounding);
}

template <bool kAdd>
void column_sums(Trial& t) {
  const Shape shape = t.shape();
  const Shape row{shape.members, 1, shape.cols};
  const Array& input = t.input(shape, Type::operand, t.uniform(-1, 1));
  const Array& sums =
      kAdd ? t.updated(row, Type::fp32, t.uniform(-1, 1)) : t.output(row, Type::fp32);

  t.run(ColumnSums{input, kAdd, sums});

  const auto sum = [&](At at) {
    return (kAdd ? sums(at) : 0) +
           reference::sum(shape.rows, [&](int i) { return input(at.member, i, at.col); });
  };
  t.expect("sums", sums, sum, {.absolute = 2e-7 * (shape.rows + 1)});
}

const Cases kProductCases{
    {"matmul/plain", matmul<Form{.output = Type::fp32}>, Kind::product, false},
    {"matmul/forward", matmul<Form{.bias = true, .relu = true}>, Kind::product},
    {"matmul/forward_fp32_out", matmul<Form{.bias = true, .output = Type::fp32}>, Kind::product,
     false},
    {"matmul/forward_residual", matmul<Form{.bias = true, .add = true, .output = Type::fp32}>,
     Kind::product, false},
    {"matmul/input_gradient", matmul<Form{.transpose_b = true}>, Kind::product},
    {"matmul/input_gradient_fp32_out", matmul<Form{.transpose_b = true, .output = Type::fp32}>,
     Kind::product, false},
    {"matmul/weight_gradient", matmul<Form{.transpose_a = true, .output = Type::fp32}>,
     Kind::product},
    {"matmul/weight_gradient_added",
     matmul<Form{.transpose_a = true, .add = true, .output = Type::fp32}>, Kind::product, false},
    {"column_sums", column_sums<false>},
    {"column_sums/added", column_sums<true>, Kind::memory, false},
};

}  // namespace
}  // namespace fillnet::testing
