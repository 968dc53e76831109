#include "kernels/cpu/product.hpp"

#include <omp.h>

#include <map>
#include <oneapi/dnnl/dnnl.hpp>

namespace fillnet::cpu {
namespace {

using dnnl::memory;

// All that a oneDNN primitive is compiled for.
struct Problem {
  int rows, cols, depth;
  int a_stride, b_stride, output_stride;
  bool transpose_a, transpose_b, bf16_inputs, bf16_output, bias, add_to_output, relu;

  auto operator<=>(const Problem&) const = default;
};

memory::desc describe(int rows, int cols, int stride, bool transposed, bool bf16) {
  return {{rows, cols},
          bf16 ? memory::data_type::bf16 : memory::data_type::f32,
          transposed ? memory::dims{1, stride} : memory::dims{stride, 1}};
}

dnnl::matmul::primitive_desc choose_primitive(const Problem& p, const dnnl::engine& engine) {
  const auto a = describe(p.rows, p.depth, p.a_stride, p.transpose_a, p.bf16_inputs);
  const auto b = describe(p.depth, p.cols, p.b_stride, p.transpose_b, p.bf16_inputs);
  const auto bias = p.bias ? describe(1, p.cols, p.cols, false, p.bf16_output) : memory::desc();
  const auto output = describe(p.rows, p.cols, p.output_stride, false, p.bf16_output);

  dnnl::post_ops finish;
  dnnl::primitive_attr attributes;
  if (p.add_to_output) finish.append_sum();
#if DNNL_VERSION_MAJOR >= 3
  if (p.relu) finish.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  attributes.set_post_ops(finish);
  return {engine, a, b, bias, output, attributes};
#else
  if (p.relu) finish.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
  attributes.set_post_ops(finish);
  return {dnnl::matmul::desc(a, b, bias, output), attributes, engine};
#endif
}

struct Plan {
  Plan(const Problem& problem, const dnnl::engine& engine) {
    const auto chosen = choose_primitive(problem, engine);
    primitive = dnnl::matmul(chosen);
    arguments = {{DNNL_ARG_SRC, memory(chosen.src_desc(), engine, nullptr)},
                 {DNNL_ARG_WEIGHTS, memory(chosen.weights_desc(), engine, nullptr)},
                 {DNNL_ARG_DST, memory(chosen.dst_desc(), engine, nullptr)}};
    if (problem.bias) arguments[DNNL_ARG_BIAS] = memory(chosen.bias_desc(), engine, nullptr);
  }

  dnnl::matmul primitive;
  std::unordered_map<int, memory> arguments;
};

// oneDNN plans for, and uses, as many threads as OpenMP offers the caller.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  ~OneThread() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

void* address(const Operand& matrix, int member, size_t row, size_t col) {
  const size_t index = member * matrix.member_size() + row * matrix.stride() + col;
  return static_cast<char*>(matrix.data) + index * matrix.element_bytes();
}

}  // namespace

void multiply_block(const Matmul& k, const Block& block, void* to, int to_stride) {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  thread_local const dnnl::stream stream(engine);
  thread_local std::map<Problem, Plan> plans;
  const OneThread one_thread;

  const Problem problem{block.rows,
                        block.cols,
                        k.depth(),
                        k.a.stride(),
                        k.b.stride(),
                        to_stride,
                        k.transpose_a,
                        k.transpose_b,
                        k.a.is_bf16,
                        k.output.is_bf16,
                        static_cast<bool>(k.bias),
                        k.add_to_output,
                        k.relu};
  Plan& plan = plans.try_emplace(problem, problem, engine).first->second;

  const auto [member, row, rows, col, cols] = block;
  plan.arguments[DNNL_ARG_SRC].set_data_handle(k.transpose_a ? address(k.a, member, 0, row)
                                                             : address(k.a, member, row, 0));
  plan.arguments[DNNL_ARG_WEIGHTS].set_data_handle(k.transpose_b ? address(k.b, member, col, 0)
                                                                 : address(k.b, member, 0, col));
  if (k.bias) plan.arguments[DNNL_ARG_BIAS].set_data_handle(address(k.bias, member, 0, col));
  plan.arguments[DNNL_ARG_DST].set_data_handle(to);
  plan.primitive.execute(stream, plan.arguments);
}

}  // namespace fillnet::cpu
