#include "models/image_classifier.hpp"

#include <algorithm>

#include "kernels/fill.hpp"
#include "models/classifier.hpp"
#include "models/rows.hpp"

namespace fillnet {
namespace {

constexpr int kBatch = 64;

}  // namespace

ImageClassifier::ImageClassifier(Trainer& trainer, const Data& images, std::span<const int> labels,
                                 int count, int epochs)
    : stream_(trainer.stream()),
      network_(stream_,
               {"classifier", images.schema.image.value(), std::ranges::max(labels) + 1, kBatch},
               trainer.random()),
      input_(stream_, {1, kBatch, images.columns()}) {
  const Schedule schedule{.batch = kBatch,
                          .epochs = epochs,
                          .learning_rate = 3e-3f,
                          .decays = true,
                          .stops_early = false};
  train_classifier(trainer, network_, images, labels, first_rows(count), schedule);
}

ImageClassifier::Reading ImageClassifier::read(const Data& images) {
  const Buffer<float> pixels = upload_unscaled(stream_, images, first_rows(images.rows()));
  const Buffer<float> features(stream_, {1, kBatch, LeNet::kFeatures});
  Reading reading;
  for (int first = 0; first < images.rows(); first += kBatch) {
    const int count = std::min(kBatch, images.rows() - first);
    stream_.run(Convert{pixels.slice(first, count), input_.with_rows(count)});
    const Matrix<float> logits = network_.forward(input_.with_rows(count));
    std::ranges::copy(likeliest(stream_, logits), std::back_inserter(reading.labels));
    stream_.run(Convert{network_.features(), features.with_rows(count)});
    std::ranges::copy(download(stream_, features.with_rows(count)),
                      std::back_inserter(reading.features));
  }
  return reading;
}

}  // namespace fillnet
