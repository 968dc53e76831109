#include "kernels/cpu/adam.hpp"

#include "kernels/cpu/loops.hpp"

namespace fillnet {

void run_on_cpu(const AdamUpdate& k, Share share) {
  cpu::for_each_span(share, k.tensor.weights, [&](cpu::Span span) {
    cpu::adam_run(k.settings.after(k.steps[span.member]), k.tensor, span.in_matrix, span.size,
                  k.tensor.gradients + span.in_matrix);
  });
}

}  // namespace fillnet
