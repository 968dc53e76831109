#include "models/classifier.hpp"

#include <algorithm>

#include "kernels/fill.hpp"
#include "kernels/softmax_loss.hpp"
#include "models/rows.hpp"

namespace fillnet {

double classifier_accuracy(Trainer& trainer, const Data& data, std::span<const int> labels,
                           const RowSplit& split, const Schedule& schedule) {
  Stream& stream = trainer.stream();
  const int classes = std::ranges::max(labels) + 1;
  const auto copy_row = [&](int row, float* to) { std::ranges::copy(data[row], to); };
  const Buffer<float> features = upload_rows(stream, split.training, data.columns(), copy_row);
  const Buffer<float> one_hot = upload_rows(stream, split.training, classes,
                                            [&](int row, float* to) { to[labels[row]] = 1; });

  // The loss is convex, so the weights can start at zero.
  Parameters parameters(stream, "classifier", 1);
  Dense layer(parameters, "0", {.inputs = data.columns(), .outputs = classes, .initial_scale = 0});
  parameters.allocate(trainer.random());

  const Buffer<float> batch(stream, {1, schedule.batch, data.columns()});
  const Buffer<float> targets(stream, {1, schedule.batch, classes});
  const Buffer<float> logits(stream, targets.shape());
  const OperandBuffer input(stream, batch.shape());
  const OperandBuffer gradients(stream, targets.shape());
  const auto one_step = [&](const Step& step) {
    step.batches.gather(features, batch);
    step.batches.gather(one_hot, targets);
    stream.run(Convert{batch, input});
    layer.forward(input, logits);
    stream.run(SoftmaxLoss{logits, targets, gradients, step.row_losses});
    layer.backward(gradients, {}, apply(step.optimisers[0]));
    stream.backend().join();
  };
  trainer.train(schedule.stage("classifier", {&parameters}, {first_rows(features.rows)}, one_step));

  const Buffer<float> unseen = upload_rows(stream, split.validation, data.columns(), copy_row);
  const OperandBuffer all_input(stream, unseen.shape());
  const Buffer<float> all_logits(stream, {1, unseen.rows, classes});
  stream.run(Convert{unseen, all_input});
  layer.forward(all_input, all_logits);
  const std::vector<float> scores = download<float>(stream, all_logits);
  double right = 0;
  for (size_t i = 0; i < split.validation.size(); ++i) {
    const auto row = std::span(scores).subspan(i * classes, classes);
    if (std::ranges::max_element(row) - row.begin() == labels[split.validation[i]]) ++right;
  }
  return right / unseen.rows;
}

}  // namespace fillnet
