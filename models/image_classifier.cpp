#include "models/image_classifier.hpp"

#include <algorithm>

#include "kernels/fill.hpp"
#include "kernels/softmax_loss.hpp"
#include "models/recipe.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

constexpr int kBatch = 64;

Buffer<float> upload_images(Stream& stream, const Data& images, int count) {
  return upload_rows(stream, first_rows(count), images.columns(),
                     [&](int row, float* to) { std::ranges::copy(images[row], to); });
}

ImageSize size_of(const Data& images) {
  const auto [height, width, channels] = images.schema.image.value();
  return {height, width, channels};
}

}  // namespace

ImageClassifier::ImageClassifier(Trainer& trainer, const Data& images, std::span<const int> labels,
                                 int count, int epochs)
    : stream_(trainer.stream()),
      network_(stream_, {"classifier", size_of(images), std::ranges::max(labels) + 1, kBatch},
               trainer.random()),
      batch_(stream_, {1, kBatch, images.columns()}),
      input_(stream_, batch_.shape()) {
  const Buffer<float> pixels = upload_images(stream_, images, count);
  const Buffer<float> one_hot =
      upload_rows(stream_, first_rows(count), std::ranges::max(labels) + 1,
                  [&](int row, float* to) { to[labels[row]] = 1; });
  const Buffer<float> targets(stream_, {1, kBatch, one_hot.cols});
  const auto one_step = [&](const Step& step) {
    step.batches.gather(pixels, batch_);
    step.batches.gather(one_hot, targets);
    stream_.run(Convert{batch_, input_});
    const Matrix<float> logits = network_.forward(input_, step.dropout());
    stream_.run(SoftmaxLoss{logits, targets, network_.output_gradient(), step.row_losses});
    network_.backward(apply(step.optimisers[0]));
  };
  const Schedule schedule{.batch = kBatch,
                          .epochs = epochs,
                          .learning_rate = 3e-3f,
                          .decays = true,
                          .stops_early = false};
  trainer.train(
      schedule.stage("classifier", {&network_.parameters()}, {first_rows(count)}, one_step));
}

ImageClassifier::Reading ImageClassifier::read(const Data& images) {
  const Buffer<float> pixels = upload_images(stream_, images, images.rows());
  const Buffer<float> features(stream_, {1, kBatch, LeNet::kFeatures});
  Reading reading;
  for (int first = 0; first < images.rows(); first += kBatch) {
    const int count = std::min(kBatch, images.rows() - first);
    stream_.run(Convert{pixels.slice(first, count), input_.with_rows(count)});
    const Matrix<float> logits = network_.forward(input_.with_rows(count));
    const std::vector<float> scores = download(stream_, logits);
    for (auto row = scores.begin(); row != scores.end(); row += logits.cols) {
      reading.labels.push_back(static_cast<int>(std::max_element(row, row + logits.cols) - row));
    }
    stream_.run(Convert{network_.features(), features.with_rows(count)});
    std::ranges::copy(download(stream_, features.with_rows(count)),
                      std::back_inserter(reading.features));
  }
  return reading;
}

}  // namespace fillnet
