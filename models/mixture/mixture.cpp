#include "models/mixture/mixture.hpp"

#include "kernels/cpu/loops.hpp"
#include "models/mixture/held_out.hpp"
#include "models/mixture/spreads.hpp"
#include "models/mixture/training.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {
namespace {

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

// A batch takes as many rounds of drawing as its row with the most holes. So rows with as many go
// together, each batch in the rows' own order.
std::vector<int> rows_to_draw(const Layout& layout, const Data& data) {
  std::vector<int> rows = incomplete_rows(data);
  if (data.schema.image) return rows;  // which all take the most rounds
  std::vector<ptrdiff_t> holes(data.rows());
  for (const int row : rows) holes[row] = std::ranges::count_if(data[row], is_hole);
  std::ranges::stable_sort(rows, {}, [&](int row) { return holes[row]; });
  for (size_t first = 0, size = Member::batch_rows(layout); first < rows.size(); first += size)
    std::ranges::sort(std::span(rows).subspan(first, std::min(size, rows.size() - first)));
  return rows;
}

}  // namespace

std::vector<HeldOutCell> Mixture::fit(const Data& data, const Settings& settings,
                                      const Monitor& monitor) {
  const Random random{settings.seed};
  desks_.clear();
  const Layout& layout = layout_.emplace(data, random.fork("layout"));
  std::vector<Course> courses{{"", make_plan(data, layout, settings)}};
  if (settings.also_draws && settings.draws == 0 && !data.schema.image) {
    Settings for_draws = settings;
    for_draws.draws = kEnoughResamples;
    courses.push_back({kForDraws, make_plan(data, layout, for_draws)});
  }
  stream_ = std::make_shared<Stream>(device_, courses[0].plan.flops());

  weights_ = train(*stream_, data, layout, courses, settings, monitor, thread_count(device_));
  if (courses.back().plan.bootstrap) {
    Ensemble drawers = make_ensemble(*stream_, layout, weights_, courses.back().prefix);
    weights_[kReaches] = {{layout.numbers()},
                          measure_reaches(data, layout, drawers, random.fork("reaches"))};
  }
  plan_desks();
  const HeldOut held_out(data, layout, desks_[0].members(), courses[0].held_out_rows,
                         random.fork("trials"));
  return held_out.cells(blend_.emplace(layout, data, held_out.attempts()));
}

void Mixture::plan_desks() {
  most_desks_ = stream_->one_thread() ? count_desks(*layout_, weights_, thread_count(device_)) : 1;
  open_desk();
}

void Mixture::open_desk() {
  desks_.emplace_back(
      most_desks_ > 1 ? std::make_shared<Stream>(stream_->one_thread().value()) : stream_, *layout_,
      weights_);
}

template <class Work>
void Mixture::share_out(const Data& data, std::span<const int> rows, const Work& work) {
  constexpr int kLeastBatches = 2;  // that are worth a desk
  const size_t size = Member::batch_rows(*layout_);
  const auto batches = static_cast<int>(divide_up(rows.size(), size));
  const int desks = std::clamp(batches / kLeastBatches, 1, most_desks_);
  while (std::ssize(desks_) < desks) open_desk();

  cpu::in_parallel(desks, desks, [&](int desk, int) {
    for (size_t first = desk * size; first < rows.size(); first += desks * size) {
      for_each_batch(*layout_, data, rows.subspan(first, std::min(size, rows.size() - first)),
                     std::bind_front(work, std::ref(desks_[desk])));
    }
  });
}

std::vector<double> Mixture::foreseen_errors(const Data& data) {
  return foresee_errors(data, layout_.value(), desks_.at(0).members());
}

void Mixture::fill(Data& data) {
  const Layout& layout = layout_.value();
  const Blend& blend = blend_.value();
  share_out(data, incomplete_rows(data),
            [&](Desk& desk, std::span<const int> batch, const std::vector<float>& cells) {
              Ensemble& members = desk.members();
              std::vector<float> means(batch.size() * blend.slots());
              const auto slots = [&](int i, int cell) {
                return &means[static_cast<size_t>(i) * blend.slots() + blend.first_slot(cell)];
              };
              std::vector<float> gaussians(cells.size());
              const float share = 1 / static_cast<float>(members.size());
              const Matrix<const float> shown = members.front().show(cells);
              for (Member& member : members) {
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
  const Random random = Random{seed}.fork("draw").fork(index);
  share_out(data, rows_to_draw(layout, data),
            [&](Desk& desk, std::span<const int> batch, std::vector<float>& cells) {
              desk.drawer(index).draw(cells, desk.reaches(), random.fork(batch.front()));
              for_each_hole(layout, data, batch, [&](int i, int cell, double& value) {
                value = layout.scaling.from_network(
                    layout.columns[cell], cells[static_cast<size_t>(i) * layout.cells() + cell]);
              });
            });
}

bool Mixture::draws_too_alike(int count) const {
  if (schema_.image || count == 1) return false;
  const int drawers = desks_.at(0).drawer_count();
  return !weights_.contains(kReaches) || drawers < std::min(count, kEnoughResamples);
}

Tensors Mixture::save() const {
  Tensors tensors = weights_;
  layout_.value().save(tensors);
  blend_.value().save(tensors);
  return tensors;
}

void Mixture::load(const Tensors& tensors) {
  desks_.clear();
  blend_.emplace(layout_.emplace(schema_, tensors), tensors);
  weights_ = tensors;
  const Trunk::Design design = Trunk::design_in(*layout_, weights_, Network::name(""));
  stream_ = std::make_shared<Stream>(device_,
                                     flops_to_fill(Trunk::multiply_adds(design) * design.members));
  plan_desks();

  // These throw if a tensor does not fit.
  desks_[0].members();
  desks_[0].drawer(desks_[0].drawer_count() - 1);
  desks_[0].reaches();
}

}  // namespace fillnet::mixture
