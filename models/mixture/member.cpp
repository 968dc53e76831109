#include "models/mixture/member.hpp"

#include "engine/host_random.hpp"
#include "kernels/pixel_head.hpp"

namespace fillnet::mixture {
namespace {

Trunk::Design design_of_one(const Layout& layout, const Tensors& tensors,
                            const std::string& prefix) {
  Trunk::Design design = Trunk::design_in(layout, tensors, Network::name(prefix));
  if (design.inputs != layout.features() || design.outputs != layout.outputs()) {
    throw std::runtime_error("the saved network does not fit the saved columns");
  }
  design.members = 1;
  design.rows = Member::batch_rows(layout);
  return design;
}

// Gives a row's holes their turns, in a random order, and returns how many rounds that takes. A few
// holes are drawn one at a time. Of many, the first go in small rounds, since they settle the most.
int deal_turns(std::span<const float> cells, int together, std::mt19937_64& generator, int* turns) {
  constexpr int kMostRounds = 16;
  std::vector<int> holes;
  std::fill_n(turns, cells.size(), -1);
  for (int cell = 0; cell < std::ssize(cells); cell += together) {
    if (std::ranges::any_of(cells.subspan(cell, together), is_nan)) holes.push_back(cell);
  }
  std::shuffle(holes.begin(), holes.end(), generator);

  int round = 0;
  for (size_t done = 0; done < holes.size(); ++round) {
    const double share = (round + 1.) / kMostRounds;
    const auto end =
        std::max(static_cast<size_t>(share * share * static_cast<double>(holes.size())), done + 1);
    for (; done < end; ++done) {
      for (int cell = holes[done]; cell < holes[done] + together; ++cell) {
        if (is_nan(cells[cell])) turns[cell] = round;
      }
    }
  }
  return round;
}

// With its padding, so that a Matrix of the same shape can view the copy.
std::vector<float> download_padded(Stream& stream, Matrix<const float> matrix) {
  if (matrix.cols > 0) matrix.cols = matrix.stride();
  return download(stream, matrix);
}

}  // namespace

Answers::Answers(Stream& stream, const Layout& layout, Matrix<const float> outputs,
                 Matrix<const float> filled)
    : is_image_(layout.schema.image),
      outputs_(download_padded(stream, outputs)),
      filled_(download_padded(stream, filled)),
      first_outputs_(layout.first_outputs()),
      head_{.outputs = {outputs.shape(), outputs_.data()},
            .filled = {filled.shape(), filled_.data()},
            .least_spreads = {{1, 1, layout.numbers()}, layout.least_spreads.data()},
            .first_outputs = {{1, 1, layout.cells() + 1}, first_outputs_.data()}} {}

void Answers::add_expected(int row, int cell, float share, float* sums) const {
  if (is_image_) {
    *sums += share * Pixel{.z = head_.outputs[row][cell]}.mean();
  } else if (cell < head_.numbers()) {
    *sums += share * number(row, cell).mean();
  } else {
    const Softmax softmax = head_.category(row, cell);
    for (int level = 0; level < softmax.levels; ++level)
      sums[level] += share * softmax.chance(level);
  }
}

double Answers::quantile(int row, int cell, float value) const {
  const GaussianMixture mixture = number(row, cell);
  double below = 0;
  for (int k = 0; k < kGaussians; ++k) {
    below += mixture.weight[k] *
             std::erfc((mixture.centre[k] - value) / mixture.spread[k] * M_SQRT1_2) / 2;
  }
  return below;
}

Member::Member(Stream& stream, const Layout& layout, const Tensors& tensors,
               const std::string& prefix, int index)
    : stream_(stream),
      layout_(layout),
      network_(stream, prefix, layout, Priors(layout, tensors, prefix, index),
               design_of_one(layout, tensors, prefix), Random{}) {
  network_.parameters().load_member(tensors, index);
}

Matrix<const float> Member::show(std::span<const float> cells) {
  upload<float>(stream_, cells, network_.shown);
  return network_.shown;
}

Answers Member::ask(Matrix<const float> shown) {
  return {stream_, layout_, network_.predict(shown), network_.filled};
}

void Member::draw(std::vector<float>& cells, Matrix<const float> reaches, Random random) {
  const size_t width = layout_.cells();
  auto generator = host_generator(random);
  std::vector<int> turns(cells.size());
  int rounds = 0;
  for (size_t first = 0; first < cells.size(); first += width) {
    rounds = std::max(rounds, deal_turns(std::span(cells).subspan(first, width),
                                         network_.drawn_together(), generator, &turns[first]));
  }

  const Buffer<int> device_turns(stream_, show(cells), turns);
  for (int round = 0; round < rounds; ++round) network_.draw(device_turns, round, reaches, random);
  cells = download<float>(stream_, network_.shown);
}

}  // namespace fillnet::mixture
