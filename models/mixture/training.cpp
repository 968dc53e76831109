#include "models/mixture/training.hpp"

#include "engine/host_random.hpp"
#include "models/feed.hpp"
#include "models/mixture/learned_masks.hpp"
#include "models/mixture/network.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

struct MemberRows {
  RowLists training, held_out;
};

// Each member holds out other rows, so the ensemble as a whole trains on all of them. Members that
// train on bootstrap resamples differ as much as models of different samples would.
MemberRows deal_rows(int rows, const Plan& plan, Random random) {
  auto generator = host_generator(random);
  std::vector<int> order = first_rows(rows);
  std::shuffle(order.begin(), order.end(), generator);
  MemberRows dealt;
  for (int member = 0; member < plan.network.members; ++member) {
    const auto split = order.begin() + plan.held_out_rows;
    dealt.held_out.emplace_back(order.begin(), split);
    std::vector<int>& training = dealt.training.emplace_back(split, order.end());
    if (plan.bootstrap) {
      for (int& row : training) row = split[static_cast<int>(generator() % training.size())];
    }
    std::rotate(order.begin(), split, order.end());
  }
  return dealt;
}

}  // namespace

Tensors train(Stream& stream, const Data& data, const Layout& layout, std::span<Course> courses,
              const Settings& settings, const Monitor& monitor, int threads) {
  const Random random{settings.seed};
  Trainer trainer(stream, monitor, random);
  const Buffer<float> cells =
      upload_rows(stream, first_rows(data.rows()), layout.cells(),
                  [&](int row, float* to) { layout.to_cells(data[row], to); });
  Feed feed(stream, settings.shares, data, std::bind_front(&Layout::to_cells, &layout), cells);
  Hiding hiding = courses[0].plan.hiding;
  const bool learns_masks = settings.masks == Masks::learned && hiding.like_the_data > 0;
  const double mask_share = learns_masks ? 0.4 : 0;
  const Buffer<int> donors = upload_row(stream, feed.pin_some(incomplete_rows(data)));
  Buffer<float> keep_chances;
  if (learns_masks) keep_chances = learn_keep_chances(trainer, data, layout, settings, mask_share);
  hiding.donors = donors;
  hiding.keep_chances = keep_chances;

  double flops = 0;
  for (const Course& course : courses) flops += course.plan.flops();
  Tensors weights;
  for (Course& course : courses) {
    const Plan& plan = course.plan;
    const MemberRows rows = deal_rows(data.rows(), plan, random.fork("rows"));
    for (const std::vector<int>& held_out : rows.held_out) feed.pin(held_out);
    const Priors priors(data, layout, rows.training, threads);
    Network network(stream, course.prefix, layout, priors, plan.network, random);
    const auto one_step = [&](const Step& step) {
      network.step(step, cells, hiding, step.training() ? kTrainingLoss : kValidationLoss);
    };
    const double held_out_cells = 1. * plan.held_out_rows * plan.network.members * data.columns();
    trainer.train({.name = course.prefix + "ensemble",
                   .learners = {{&network.parameters(), plan.adam}},
                   .step = one_step,
                   .training_rows = rows.training,
                   .validation_rows = plan.bootstrap ? RowLists{} : rows.held_out,
                   .validations = std::clamp(plan.steps / 70, 1, 20),
                   .tolerance = 0.4 / std::sqrt(1 + held_out_cells),
                   .averaged_share = 0.18,
                   // Learned masks are those of the first share's rows.
                   .before_epoch = learns_masks ? nullptr : feed.before_epoch(),
                   .batch = plan.network.rows,
                   .steps = plan.steps,
                   .share = (1 - mask_share) * (plan.flops() / flops)});

    weights.merge(trainer.weights_of(Network::name(course.prefix)));
    priors.save(course.prefix, weights);
    course.held_out_rows = rows.held_out;
  }
  return weights;
}

}  // namespace fillnet::mixture
