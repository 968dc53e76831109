#include "models/denoiser.hpp"

#include "kernels/loss.hpp"

namespace fillnet {

Denoiser::Denoiser(Stream& stream, const Encoding& encoding, const std::string& name,
                   const std::vector<int>& widths, int batch, Random random)
    : stream_(stream),
      network_(stream, {.name = name, .widths = widths, .max_rows = std::max(batch, kFillRows)},
               random),
      batch_(stream, encoding, batch) {}

// Algorithm 1, lines 7-12 for the PDAE and 29-35 for the ADAE.
void Denoiser::step(const Step& step, Matrix<const float> rows, const Corruption& corruption) {
  batch_.draw(step, rows, corruption);
  const Matrix<float> restored = network_.forward(batch_.corrupted());
  stream_.run(Mse{.predictions = restored,
                  .targets = batch_.clean(),
                  .gradients = network_.output_gradient(),
                  .row_losses = step.row_losses});
  if (step.training()) network_.backward(apply(step.optimisers[0]));
}

}  // namespace fillnet
