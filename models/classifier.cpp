#include "models/classifier.hpp"

#include <algorithm>

#include "engine/mlp.hpp"
#include "kernels/fill.hpp"
#include "kernels/softmax_loss.hpp"
#include "models/rows.hpp"

namespace fillnet {

Buffer<float> upload_unscaled(Stream& stream, const Data& data, std::span<const int> rows) {
  return upload_rows(stream, rows, data.columns(),
                     [&](int row, float* to) { std::ranges::copy(data[row], to); });
}

void train_classifier(Trainer& trainer, Network& network, const Data& data,
                      std::span<const int> labels, std::span<const int> rows,
                      const Schedule& schedule) {
  Stream& stream = trainer.stream();
  const Buffer<float> features = upload_unscaled(stream, data, rows);
  const Buffer<float> one_hot = upload_rows(stream, rows, std::ranges::max(labels) + 1,
                                            [&](int row, float* to) { to[labels[row]] = 1; });
  const Buffer<float> batch(stream, {1, schedule.batch, features.cols});
  const Buffer<float> targets(stream, {1, schedule.batch, one_hot.cols});
  const OperandBuffer input(stream, batch.shape());
  const auto one_step = [&](const Step& step) {
    step.batches.gather(features, batch);
    step.batches.gather(one_hot, targets);
    stream.run(Convert{batch, input});
    const Matrix<float> logits = network.forward(input, step.dropout());
    stream.run(SoftmaxLoss{logits, targets, network.output_gradient(), step.row_losses});
    network.backward(apply(step.optimisers[0]));
  };
  trainer.train(
      schedule.stage("classifier", {&network.parameters()}, {first_rows(features.rows)}, one_step));
}

std::vector<int> likeliest(Stream& stream, Matrix<const float> logits) {
  const std::vector<float> scores = download(stream, logits);
  std::vector<int> classes;
  for (auto row = scores.begin(); row != scores.end(); row += logits.cols)
    classes.push_back(static_cast<int>(std::max_element(row, row + logits.cols) - row));
  return classes;
}

double classifier_accuracy(Trainer& trainer, const Data& data, std::span<const int> labels,
                           const RowSplit& split, const Schedule& schedule) {
  Stream& stream = trainer.stream();
  const Buffer<float> unseen = upload_unscaled(stream, data, split.validation);

  // The loss is convex, so the weights can start at zero.
  Mlp network(stream,
              {.name = "classifier",
               .widths = {data.columns(), std::ranges::max(labels) + 1},
               .max_rows = std::max(schedule.batch, unseen.rows),
               .initial_scale = 0},
              trainer.random());
  train_classifier(trainer, network, data, labels, split.training, schedule);

  const OperandBuffer input(stream, unseen.shape());
  stream.run(Convert{unseen, input});
  const std::vector<int> classes = likeliest(stream, network.forward(input));
  double right = 0;
  for (size_t i = 0; i < classes.size(); ++i)
    right += classes[i] == labels[split.validation[i]] ? 1 : 0;
  return right / unseen.rows;
}

}  // namespace fillnet
