#include "models/denoiser.hpp"

#include "kernels/fill.hpp"
#include "kernels/loss.hpp"
#include "kernels/mask.hpp"
#include "models/rows.hpp"

namespace fillnet {

Denoiser::Denoiser(Stream& stream, const Encoding& encoding, const std::string& name,
                   const std::vector<int>& widths, int batch, Random random)
    : stream_(stream),
      encoding_(encoding),
      network_(stream, {.name = name, .widths = widths, .max_rows = std::max(batch, kFillRows)},
               random),
      cell_of_feature_(encoding.upload_cell_of_feature(stream)),
      clean_(stream, {1, batch, encoding.features()}),
      chances_(stream, {1, batch, encoding.cells()}),
      mask_(stream, chances_),
      corrupted_(stream, clean_) {}

// Algorithm 1, lines 7-12 for the PDAE and 29-35 for the ADAE.
void Denoiser::step(const Step& step, Matrix<const float> rows, const Corruption& corruption) {
  step.batches.gather(rows, clean_);
  if (corruption.keep_chances) step.batches.gather(corruption.keep_chances, chances_);
  stream_.run(SampleMask{.keep_chances = corruption.keep_chances ? chances_ : Matrix<float>{},
                         .least_hole_chance = corruption.least_hole_chance,
                         .random = step.batches.random("mask"),
                         .mask = mask_});
  stream_.run(Corrupt{.values = clean_,
                      .mask = mask_,
                      .cell_of_feature = cell_of_feature_,
                      .placeholder = corruption.placeholder,
                      .random = step.batches.random("placeholder"),
                      .corrupted = corrupted_});
  const Matrix<float> restored = network_.forward(corrupted_);
  stream_.run(Mse{.predictions = restored,
                  .targets = clean_,
                  .gradients = network_.output_gradient(),
                  .row_losses = step.row_losses});
  if (step.training()) network_.backward(apply(step.optimisers[0]));
}

// Algorithm 1, lines 39-42. Every pass has the same number of rows, so the same sums in the same
// order give a row the same fill alone as among others.
void Denoiser::fill(Data& data) {
  const size_t width = encoding_.features();
  const Buffer<float> features(stream_, {1, kFillRows, encoding_.features()});
  const OperandBuffer input(stream_, features);
  std::vector<float> encoded(kFillRows * width);

  const std::vector<int> rows = incomplete_rows(data);
  for (size_t first = 0; first < rows.size(); first += kFillRows) {
    const size_t count = std::min<size_t>(kFillRows, rows.size() - first);
    for (size_t i = 0; i < count; ++i) encoding_.encode(data[rows[first + i]], &encoded[i * width]);
    upload<float>(stream_, encoded, features);
    stream_.run(Convert{features, input});
    const std::vector<float> restored = download(stream_, network_.forward(input));
    for (size_t i = 0; i < count; ++i)
      encoding_.decode(&restored[i * width], data[rows[first + i]]);
  }
}

}  // namespace fillnet
