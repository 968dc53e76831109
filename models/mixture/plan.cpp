#include "models/mixture/plan.hpp"

#include "models/mixture/knob.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

template <class T>
T by_effort(Effort effort, T fast, T normal, T best) {
  return effort == Effort::fast ? fast : effort == Effort::normal ? normal : best;
}

// What differs between tables and images.
struct Outline {
  int width, block_width, blocks, members, batch;
  float dropout, learning_rate;
  double rows_seen;   // by each member
  double most_flops;  // of the whole training
};

// A small table learns little from a longer training and much from a second opinion. A large one
// is the other way round.
Outline table_outline(int rows, Effort effort) {
  Outline outline{.width = 96,
                  .block_width = by_effort(effort, 96, 128, 192),
                  .blocks = by_effort(effort, 2, 3, 4),
                  .members = by_effort(effort, 2, 2, 16),
                  .batch = 256,
                  .dropout = 0.1f,
                  .learning_rate = 3e-3f,
                  .rows_seen = by_effort(effort, 0.25, 1., 2.5) *
                               std::clamp(1700 * std::pow(rows, 0.75), 5e4, 8e6),
                  .most_flops = by_effort(effort, 4e12, 2.5e13, 6e14)};
  if (rows < 700) {
    outline.width = 64;
    outline.block_width = 96;
    outline.blocks = 2;
    outline.members *= 2;
    outline.batch = 128;
    outline.dropout = 0.2f;
    outline.rows_seen *= 0.7;
  } else if (rows >= 8000) {
    outline.members = by_effort(effort, 2, 2, 4);
    outline.batch = 384;
    outline.dropout = by_effort(effort, 0.f, 0.03f, 0.1f);
    outline.learning_rate = 2e-3f;
    if (effort == Effort::best) outline.width = 192, outline.block_width = 384;
  }
  return outline;
}

Outline image_outline(int rows, int pixels, Effort effort) {
  const int width =
      std::clamp(round_up(std::min(pixels, rows / 8), 64), 128, by_effort(effort, 256, 512, 768));
  return {.width = width,
          .block_width = 2 * width,
          .blocks = by_effort(effort, 2, 2, 4),
          .members = 1,
          .batch = 256,
          .dropout = 0,
          .learning_rate = 0.3f / static_cast<float>(width),
          .rows_seen = by_effort(effort, 0.2, 1., 3.) * std::clamp(60. * rows, 2e5, 8e6),
          .most_flops = by_effort(effort, 1.5e13, 1.2e14, 1e15)};
}

void choose_network(const Outline& outline, const Layout& layout, const Settings& settings,
                    Plan& plan) {
  constexpr int kMostResamples = 20;
  const std::vector<int>& hidden = settings.hidden;
  if (std::ranges::adjacent_find(hidden, std::not_equal_to()) != hidden.end()) {
    throw std::runtime_error(
        "the mixture method's residual blocks all have one width, such as 256,256,256");
  }
  const int width = knob("W", hidden.empty() ? outline.width : hidden[0]);
  plan.bootstrap = settings.draws > 0 && !layout.schema.image;
  plan.network = {
      .inputs = layout.features(),
      .width = width,
      .block_width = knob("H", hidden.empty() ? outline.block_width : width),
      .blocks = knob("B", hidden.empty() ? outline.blocks : static_cast<int>(hidden.size())),
      .outputs = layout.outputs(),
      .dropout = knob("DROP", outline.dropout),
      .members =
          knob("M", plan.bootstrap ? std::min(settings.draws, kMostResamples) : outline.members),
      .rows = knob("BATCH", settings.batch > 0 ? settings.batch : outline.batch)};
}

void choose_length(const Outline& outline, int rows, const Settings& settings, Plan& plan) {
  constexpr double kLeastSteps = 200;
  const double batch = plan.network.rows;
  plan.steps = 1;
  double steps =
      knob("X", 1.) *
      std::max(std::min(outline.rows_seen / batch, outline.most_flops / plan.flops()), kLeastSteps);
  if (plan.bootstrap)
    steps =
        std::max(steps * std::min(1.5 * outline.members / plan.network.members, 1.), kLeastSteps);
  if (settings.epochs > 0) steps = std::ceil(1. * settings.epochs * rows / batch);
  if (settings.steps > 0) steps = settings.steps;
  plan.steps = static_cast<int>(std::min(steps, 1e9));

  const bool exact = settings.epochs > 0 || settings.steps > 0;
  if (!exact && rows >= 5)
    plan.held_out_rows =
        std::clamp(static_cast<int>(rows * knob("HOLD", 0.06)), std::min(rows / 5, 8), 1000);
}

// Another row's holes on top of a row's own leave too little of it once most cells are holes.
Hiding choose_hiding(const Data& data, Masks masks) {
  const double holes = hole_share(data, first_rows(data.rows()));
  const double like_the_data = knob("COPY", 0.5) * std::clamp((0.6 - holes) / 0.5, 0., 1.);
  return {
      .like_the_data = masks == Masks::random || holes == 0 ? 0 : static_cast<float>(like_the_data),
      .least_rate = knob("LO", 0.1f),
      .most_rate = knob("HI", 0.5f),
      .channels = data.schema.image ? data.schema.image->channels : 1};
}

}  // namespace

Plan make_plan(const Data& data, const Layout& layout, const Settings& settings) {
  const Outline outline = data.schema.image
                              ? image_outline(data.rows(), data.columns(), settings.effort)
                              : table_outline(data.rows(), settings.effort);
  Plan plan;
  choose_network(outline, layout, settings, plan);
  choose_length(outline, data.rows(), settings, plan);
  plan.hiding = choose_hiding(data, settings.masks);

  // The running average of the weights does the rest of what a decay to zero would.
  plan.adam = {.learning_rate = knob("LR", settings.learning_rate > 0 ? settings.learning_rate
                                                                      : outline.learning_rate),
               .beta1 = knob("B1", 0.9f),
               .beta2 = knob("B2", 0.98f),
               .weight_decay = knob("WD", 0.1f),
               .warmup_steps = std::min(knob("WARM", 50), plan.steps / 4),
               .decay_steps = static_cast<int>(plan.steps * knob("DECAY", 1.5))};

  // Draws need the whole distribution to be right. A best guess needs only its mean, which goes on
  // improving after the spreads have begun to overfit.
  plan.training_loss = {.likelihood = 1,
                        .squared_error = knob("MSE", 0.3f),
                        .absolute_error = knob("ABS", 0.f),
                        .category = knob("CAT", 1.f),
                        .most_gradient = knob("CLIP", 100.f)};
  plan.validation_loss = plan.bootstrap ? LossWeights{}
                                        : LossWeights{.likelihood = 0,
                                                      .squared_error = knob("VSQ", 0.7f),
                                                      .absolute_error = 1,
                                                      .category = 0.5f};
  return plan;
}

}  // namespace fillnet::mixture
