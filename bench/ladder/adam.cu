// Adam does a dozen operations on a weight and moves 30 bytes for it. So only two things matter:
// how many bytes move, and how many are on their way at once.
#include "bench/ladder/ladder.hpp"
#include "bench/ladder/threads.cuh"

namespace fillnet::ladder {
namespace {

using Update = void (*)(const AdamTensor&, const AdamStep&, size_t index);

template <Update kUpdate>
__global__ void for_each_weight(AdamUpdate k) {
  const size_t size = k.tensor.weights.member_size();
  const size_t index = my_x();
  if (index >= size) return;
  kUpdate(k.tensor, k.settings.after(k.steps[my_member()]), my_member() * size + index);
}

void run_pass(void (*kernel)(AdamUpdate), const AdamUpdate& k, Gpu& gpu) {
  const Shape shape = k.tensor.weights;
  launch_threads(kernel, dim3(shape.member_size(), 1, shape.members), kBlock, gpu, k);
}

// A pass for each line of the formula, as a framework without fusion runs it.
// Limit: a line reads back from memory what the one before had in registers: 46 bytes for a weight.
__device__ void move_mean(const AdamTensor& t, const AdamStep& step, size_t i) {
  t.means[i] = step.beta1 * t.means[i] + (1 - step.beta1) * t.gradients[i];
}

__device__ void move_square(const AdamTensor& t, const AdamStep& step, size_t i) {
  t.squares[i] = step.beta2 * t.squares[i] + (1 - step.beta2) * t.gradients[i] * t.gradients[i];
}

__device__ void move_weight(const AdamTensor& t, const AdamStep& step, size_t i) {
  const float direction = t.means[i] / (sqrtf(t.squares[i]) + step.epsilon);
  t.weights.data[i] = step.shrink * t.weights.data[i] - step.step_size * direction;
}

__device__ void round_weight(const AdamTensor& t, const AdamStep&, size_t i) {
  t.rounded[i] = t.weights.data[i];
}

void pass_per_line(const AdamUpdate& k, Gpu& gpu) {
  run_pass(for_each_weight<move_mean>, k, gpu);
  run_pass(for_each_weight<move_square>, k, gpu);
  run_pass(for_each_weight<move_weight>, k, gpu);
  if (k.tensor.rounded != nullptr) run_pass(for_each_weight<round_weight>, k, gpu);
}

// Fix: everything is read once and written once.
// Limit: a load brings only four bytes, and each thread works out the step's bias corrections, two
// logarithms and two exponentials, for the sake of one weight.
__device__ void move_all(const AdamTensor& t, const AdamStep& step, size_t i) {
  float weight = t.weights.data[i];
  float mean = t.means[i];
  float square = t.squares[i];
  step.update(t.gradients[i], weight, mean, square);
  t.weights.data[i] = weight;
  t.means[i] = mean;
  t.squares[i] = square;
  if (t.rounded != nullptr) t.rounded[i] = weight;
}

void one_pass(const AdamUpdate& k, Gpu& gpu) { run_pass(for_each_weight<move_all>, k, gpu); }

}  // namespace

// The top is kernels/cuda/adam.cu.
// Fix: a thread takes four weights, with 16-byte loads.
// Limit: the memory's bandwidth. What is left is to move less, and so fused_update.cu applies Adam
// to gradients that never reach memory.
std::vector<Rung<AdamUpdate>> adam_rungs() {
  return {{"pass_per_line", pass_per_line}, {"one_pass", one_pass}, {"vector_loads", run_on_gpu}};
}

}  // namespace fillnet::ladder
