#include "models/mixture/plan.hpp"

#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

constexpr int kLargeTable = 8000;  // rows
constexpr int kWideTable = 800;    // columns

template <class T>
T by_effort(Effort effort, T fast, T normal, T best) {
  if (effort == Effort::fast) return fast;
  return effort == Effort::normal ? normal : best;
}

// What the data's shape suggests, before the user's settings.
struct Outline {
  int width, block_width, blocks, members, batch;
  float dropout, learning_rate;
  double rows_seen;   // by each member
  double most_flops;  // of the whole training
};

// A small table gains little from a longer training and much from a second opinion. A large one is
// the other way round.
Outline table_outline(int rows, Effort effort) {
  const bool small = rows < 700;
  const double rows_seen = std::clamp(1000 * std::pow(rows, 0.75), small ? 4e4 : 3e5, 8e6);
  Outline outline{.width = 96,
                  .block_width = by_effort(effort, 96, 128, 192),
                  .blocks = by_effort(effort, 2, 3, 4),
                  .members = by_effort(effort, 2, 2, 16),
                  .batch = 256,
                  .dropout = 0.1f,
                  .learning_rate = 3e-3f,
                  .rows_seen = by_effort(effort, 0.35, 1., 4.) * rows_seen,
                  .most_flops = by_effort(effort, 4e12, 2.5e13, 6e14)};
  if (small) {
    outline.width = 64;
    outline.block_width = 96;
    outline.blocks = 2;
    outline.members *= 2;
    outline.batch = 128;
    outline.dropout = 0.2f;
  } else if (rows >= kLargeTable) {
    outline.width = by_effort(effort, 96, 96, 192);
    outline.block_width = by_effort(effort, 96, 128, 384);
    outline.members = by_effort(effort, 2, 2, 4);
    outline.batch = 384;
    outline.dropout = by_effort(effort, 0.f, 0.03f, 0.1f);
    outline.learning_rate = 2e-3f;
  }
  return outline;
}

// A row of thousands of cells has that many answers to learn from, so its gradient is steadier: a
// higher rate gets as far on fewer rows.
void outline_wide_table(int columns, Outline& outline) {
  const double haste = std::min(std::sqrt(columns / 200.), 4.);
  outline.rows_seen /= haste;
  outline.learning_rate *= static_cast<float>(std::pow(haste, 0.7));
  outline.batch /= 2;
  outline.members = std::max(outline.members / 2, 2);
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

// The U-Net halves the image until its longer side is about four pixels.
Outline unet_outline(int rows, ImageShape image, Effort effort) {
  const double side = std::max(image.height, image.width);
  return {.width = std::max(by_effort(effort, 16, 16, 48), std::min(4 * image.channels, 128)),
          .blocks = std::clamp(static_cast<int>(std::lround(std::log2(side / 4))), 1, 5),
          .members = 1,
          .batch = std::clamp((1 << 16) / image.pixels(), 16, 64),
          .learning_rate = by_effort(effort, 4e-3f, 4e-3f, 2e-3f),
          .rows_seen = by_effort(effort, 0.25, 1., 2.) * std::clamp(40. * rows, 3e4, 8e6),
          .most_flops = by_effort(effort, 6e12, 2.4e13, 1e15)};
}

// One member for each draw. They share about twice the usual work.
void outline_resamples(int draws, Outline& outline) {
  constexpr int kMostResamples = 20;
  const int members = std::min(draws, kMostResamples);
  outline.rows_seen *= std::clamp(1.8 * outline.members / members, 0.35, 1.);
  outline.members = members;
  outline.dropout = std::min(outline.dropout, 0.1f);  // it would widen the draws
}

void apply_settings(const Settings& settings, Outline& outline) {
  if (const std::vector<int>& hidden = settings.hidden; !hidden.empty()) {
    if (std::ranges::adjacent_find(hidden, std::not_equal_to()) != hidden.end()) {
      throw std::runtime_error("the mixture method's blocks all have one width, such as 256,256");
    }
    outline.width = outline.block_width = hidden[0];
    outline.blocks = static_cast<int>(hidden.size());
  }
  if (settings.batch > 0) outline.batch = settings.batch;
  if (settings.learning_rate > 0) outline.learning_rate = settings.learning_rate;
}

int choose_steps(const Outline& outline, double step_flops, int rows, const Settings& settings) {
  constexpr double kLeastSteps = 200;
  if (settings.steps > 0) return settings.steps;
  const double usual = std::min(outline.rows_seen / outline.batch, outline.most_flops / step_flops);
  const double steps = settings.epochs > 0 ? std::ceil(1. * settings.epochs * rows / outline.batch)
                                           : std::max(usual, kLeastSteps);
  return static_cast<int>(std::min(steps, 1e9));
}

// Another row's holes on top of a row's own leave too little of it once most cells are holes.
Hiding choose_hiding(const Data& data, Masks masks) {
  const double holes = hole_share(data, first_rows(data.rows()));
  const double like_the_data =
      masks == Masks::random || holes == 0 ? 0 : std::clamp(0.6 - holes, 0., 0.5);
  return {.like_the_data = static_cast<float>(like_the_data),
          .least_rate = 0.1f,
          .most_rate = 0.5f,
          .channels = data.schema.image ? data.schema.image->channels : 1};
}

}  // namespace

bool uses_unet(const Schema& schema, const Settings& settings) {
  constexpr int kLeastSide = 12;
  if (settings.network == Architecture::mlp) return false;
  if (settings.network == Architecture::conv) {
    if (!schema.image)
      throw std::runtime_error("convolutional networks are for images, not tables");
    return true;
  }
  return schema.image && settings.hidden.empty() &&
         std::min(schema.image->height, schema.image->width) >= kLeastSide;
}

Plan make_plan(const Data& data, const Layout& layout, const Settings& settings) {
  const int rows = std::max(data.rows(), settings.shares.rows);
  const bool images = data.schema.image.has_value();
  Plan plan{.hiding = choose_hiding(data, settings.masks),
            .bootstrap = settings.draws > 0 && !images};

  const bool unet = uses_unet(data.schema, settings);
  Outline outline = unet     ? unet_outline(rows, data.schema.image.value(), settings.effort)
                    : images ? image_outline(rows, data.columns(), settings.effort)
                             : table_outline(rows, settings.effort);
  if (!images && rows < kLargeTable && data.columns() >= kWideTable)
    outline_wide_table(data.columns(), outline);
  if (plan.bootstrap) outline_resamples(settings.draws, outline);
  apply_settings(settings, outline);

  plan.network = {{.inputs = layout.features(),
                   .width = outline.width,
                   .block_width = outline.block_width,
                   .blocks = outline.blocks,
                   .outputs = layout.outputs(),
                   .dropout = outline.dropout,
                   .members = outline.members,
                   .rows = outline.batch},
                  unet ? data.schema.image : std::nullopt};
  plan.steps = choose_steps(outline, plan.step_flops(), rows, settings);
  plan.network.rows = settings.own_batch(outline.batch);
  if (settings.epochs == 0 && settings.steps == 0) {
    const int held = data.rows();
    plan.held_out_rows = std::clamp(static_cast<int>(0.06 * held), std::min(held / 5, 8), 1000);
  }

  // The rate falls to a third. The running average of the weights does what a fall to zero would.
  plan.adam = {.learning_rate = outline.learning_rate,
               .beta2 = 0.98f,
               .weight_decay = 0.1f,
               .warmup_steps = std::min(50, plan.steps / 4),
               .decay_steps = plan.steps + plan.steps / 2};
  return plan;
}

}  // namespace fillnet::mixture
