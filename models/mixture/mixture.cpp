#include "models/mixture/mixture.hpp"

#include "engine/host_random.hpp"
#include "models/mixture/held_out.hpp"
#include "models/mixture/learned_masks.hpp"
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

// Calls work(rows, cells) for each batch of the rows that have holes. Spare rows are zeros.
template <class Work>
void for_each_batch(const Layout& layout, const Data& data, Work work) {
  const std::vector<int> rows = incomplete_rows(data);
  const size_t size = Member::batch_rows(layout);
  for (size_t first = 0; first < rows.size(); first += size) {
    const auto batch = std::span(rows).subspan(first, std::min(size, rows.size() - first));
    std::vector<float> cells(size * layout.cells());
    for (size_t i = 0; i < batch.size(); ++i)
      layout.to_cells(data[batch[i]], &cells[i * layout.cells()]);
    work(batch, cells);
  }
}

// Calls visit(i, cell, value) for each hole of the batch's i-th row.
template <class Visit>
void for_each_hole(const Layout& layout, Data& data, std::span<const int> batch, Visit visit) {
  for (int i = 0; i < std::ssize(batch); ++i) {
    const auto row = data[batch[i]];
    for (int cell = 0; cell < layout.cells(); ++cell) {
      if (double& value = row[layout.columns[cell]]; is_hole(value)) visit(i, cell, value);
    }
  }
}

}  // namespace

std::vector<HeldOutCell> Mixture::fit(const Data& data, const Settings& settings,
                                      const Monitor& monitor) {
  const Random random{settings.seed};
  members_.clear();
  const Layout& layout = layout_.emplace(data, random.fork("layout"));
  const Plan plan = make_plan(data, layout, settings);
  stream_.emplace(device_, plan.step_flops() * plan.steps);

  const RowLists held_out_rows = train(data, plan, settings, monitor);
  make_members();
  const HeldOut held_out(data, layout, members_, held_out_rows, random.fork("trials"));
  return held_out.cells(blend_.emplace(layout, data, held_out.attempts()));
}

RowLists Mixture::train(const Data& data, const Plan& plan, const Settings& settings,
                        const Monitor& monitor) {
  const Random random{settings.seed};
  Trainer trainer(*stream_, monitor, random);
  const Buffer<float> cells =
      upload_rows(*stream_, first_rows(data.rows()), layout_->cells(),
                  [&](int row, float* to) { layout_->to_cells(data[row], to); });
  Hiding hiding = plan.hiding;
  const bool learns_masks = settings.masks == Masks::learned && hiding.like_the_data > 0;
  const double mask_share = learns_masks ? 0.4 : 0;
  const Buffer<int> donors = upload_row(*stream_, incomplete_rows(data));
  Buffer<float> keep_chances;
  if (learns_masks)
    keep_chances = learn_keep_chances(trainer, data, *layout_, settings.effort, mask_share);
  hiding.donors = donors;
  hiding.keep_chances = keep_chances;

  const MemberRows rows = deal_rows(data.rows(), plan, random.fork("rows"));
  const Priors priors(data, *layout_, rows.training, thread_count(device_));
  Network network(*stream_, *layout_, priors, plan.network, random);
  const auto one_step = [&](const Step& step) {
    network.step(step, cells, hiding, step.training() ? kTrainingLoss : kValidationLoss);
  };
  const double held_out_cells = 1. * plan.held_out_rows * plan.network.members * data.columns();
  trainer.train({.name = "ensemble",
                 .learners = {{&network.parameters(), plan.adam}},
                 .step = one_step,
                 .training_rows = rows.training,
                 .validation_rows = plan.bootstrap ? RowLists{} : rows.held_out,
                 .validations = std::clamp(plan.steps / 70, 1, 20),
                 .tolerance = 0.4 / std::sqrt(1 + held_out_cells),
                 .averaged_share = 0.18,
                 .batch = plan.network.rows,
                 .steps = plan.steps,
                 .share = 1 - mask_share});

  weights_ = trainer.weights_of(Network::kName);
  priors.save(weights_);
  return rows.held_out;
}

void Mixture::make_members() {
  const int count = ResidualMlp::design_in(weights_, Network::kName).members;
  for (int index = 0; index < count; ++index)
    members_.emplace_back(*stream_, *layout_, weights_, index);
}

void Mixture::fill(Data& data) {
  const Layout& layout = layout_.value();
  const Blend& blend = blend_.value();
  for_each_batch(layout, data, [&](std::span<const int> batch, const std::vector<float>& cells) {
    std::vector<float> means(batch.size() * blend.slots());
    const auto slots = [&](int i, int cell) {
      return &means[static_cast<size_t>(i) * blend.slots() + blend.first_slot(cell)];
    };
    std::vector<float> gaussians(cells.size());
    const float share = 1 / static_cast<float>(members_.size());
    const Matrix<const float> shown = members_.front().show(cells);
    for (Member& member : members_) {
      const Answers answers = member.ask(shown);
      for_each_hole(layout, data, batch, [&](int i, int cell, double) {
        answers.add_expected(i, cell, share, slots(i, cell));
        gaussians[i * layout.cells() + cell] += share * answers.gaussian_fill(i, cell);
      });
    }
    for_each_hole(layout, data, batch, [&](int i, int cell, double& value) {
      blend.apply(cell, slots(i, cell), gaussians[i * layout.cells() + cell]);
      value = blend.guess(cell, slots(i, cell));
    });
  });
}

void Mixture::draw(Data& data, int index, uint64_t seed) {
  const Layout& layout = layout_.value();
  Member& member = members_[index % members_.size()];
  const Random random = Random{seed}.fork("draw").fork(index);
  for_each_batch(layout, data, [&](std::span<const int> batch, std::vector<float>& cells) {
    member.draw(cells, random.fork(batch.front()));
    for_each_hole(layout, data, batch, [&](int i, int cell, double& value) {
      value = layout.scaling.from_network(layout.columns[cell],
                                          cells[static_cast<size_t>(i) * layout.cells() + cell]);
    });
  });
}

Tensors Mixture::save() const {
  Tensors tensors = weights_;
  layout_.value().save(tensors);
  blend_.value().save(tensors);
  return tensors;
}

void Mixture::load(const Tensors& tensors) {
  members_.clear();
  blend_.emplace(layout_.emplace(schema_, tensors), tensors);
  weights_ = tensors;
  const ResidualMlp::Design design = ResidualMlp::design_in(weights_, Network::kName);
  stream_.emplace(device_, flops_to_fill(ResidualMlp::weight_count(design) * design.members));
  make_members();
}

}  // namespace fillnet::mixture
