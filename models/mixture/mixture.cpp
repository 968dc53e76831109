#include "models/mixture/mixture.hpp"

#include "models/mixture/held_out.hpp"
#include "models/mixture/spreads.hpp"
#include "models/mixture/training.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

// The prefix of the second ensemble's tensors, and the name of the drawers' reaches.
constexpr const char* kForDraws = "draws.";
constexpr const char* kReaches = "reaches";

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
  forget();
  const Layout& layout = layout_.emplace(data, random.fork("layout"));
  std::vector<Course> courses{{"", make_plan(data, layout, settings)}};
  if (settings.also_draws && settings.draws == 0 && !data.schema.image) {
    Settings for_draws = settings;
    for_draws.draws = kEnoughResamples;
    courses.push_back({kForDraws, make_plan(data, layout, for_draws)});
  }
  stream_.emplace(device_, courses[0].plan.flops());

  weights_ = train(*stream_, data, layout, courses, settings, monitor, thread_count(device_));
  make_members();
  if (courses.back().plan.bootstrap) {
    const std::vector<float> reaches =
        measure_reaches(data, layout, drawers(), random.fork("reaches"));
    weights_[kReaches] = {{layout.numbers()}, reaches};
    reaches_ = upload_row(*stream_, reaches);
  }
  const HeldOut held_out(data, layout, members_, courses[0].held_out_rows, random.fork("trials"));
  return held_out.cells(blend_.emplace(layout, data, held_out.attempts()));
}

void Mixture::forget() {
  members_.clear();
  for_draws_.clear();
  reaches_ = {};
}

void Mixture::make_members() {
  const auto make = [&](Ensemble& ensemble, const std::string& prefix) {
    const int count = Trunk::design_in(*layout_, weights_, Network::name(prefix)).members;
    for (int index = 0; index < count; ++index)
      ensemble.emplace_back(*stream_, *layout_, weights_, prefix, index);
  };
  make(members_, "");
  const auto next = weights_.lower_bound(kForDraws);
  if (next != weights_.end() && next->first.starts_with(kForDraws)) make(for_draws_, kForDraws);
}

std::vector<double> Mixture::foreseen_errors(const Data& data) {
  return foresee_errors(data, layout_.value(), members_);
}

void Mixture::fill(Data& data) {
  const Layout& layout = layout_.value();
  const Blend& blend = blend_.value();
  for_each_batch(layout, data, incomplete_rows(data),
                 [&](std::span<const int> batch, const std::vector<float>& cells) {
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
                       gaussians[i * layout.cells() + cell] +=
                           share * answers.gaussian_fill(i, cell);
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
  Member& member = drawers()[index % drawers().size()];
  const Random random = Random{seed}.fork("draw").fork(index);
  for_each_batch(layout, data, incomplete_rows(data),
                 [&](std::span<const int> batch, std::vector<float>& cells) {
                   member.draw(cells, reaches_, random.fork(batch.front()));
                   for_each_hole(layout, data, batch, [&](int i, int cell, double& value) {
                     value = layout.scaling.from_network(
                         layout.columns[cell],
                         cells[static_cast<size_t>(i) * layout.cells() + cell]);
                   });
                 });
}

bool Mixture::draws_too_alike(int count) const {
  if (schema_.image || count == 1) return false;
  const Ensemble& ensemble = for_draws_.empty() ? members_ : for_draws_;
  return !weights_.contains(kReaches) || std::ssize(ensemble) < std::min(count, kEnoughResamples);
}

Tensors Mixture::save() const {
  Tensors tensors = weights_;
  layout_.value().save(tensors);
  blend_.value().save(tensors);
  return tensors;
}

void Mixture::load(const Tensors& tensors) {
  forget();
  blend_.emplace(layout_.emplace(schema_, tensors), tensors);
  weights_ = tensors;
  const Trunk::Design design = Trunk::design_in(*layout_, weights_, Network::name(""));
  stream_.emplace(device_, flops_to_fill(Trunk::multiply_adds(design) * design.members));
  make_members();
  if (tensors.contains(kReaches))
    reaches_ = upload_row(*stream_, floats(tensors, kReaches, {layout_->numbers()}));
}

}  // namespace fillnet::mixture
