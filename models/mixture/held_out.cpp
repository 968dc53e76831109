#include "models/mixture/held_out.hpp"

#include "engine/host_random.hpp"

namespace fillnet::mixture {

HeldOut::HeldOut(const Data& data, const Layout& layout, Ensemble& members, const RowLists& rows,
                 Random random)
    : data_(data), layout_(layout), cell_of_column_(layout.cells()) {
  for (int cell = 0; cell < layout.cells(); ++cell) cell_of_column_[layout.columns[cell]] = cell;
  const QuestionMaker maker(data, random);
  auto generator = host_generator(random);

  // Enough for a column's error to within a few percent, where the table is not too wide for that.
  const size_t most_questions =
      std::clamp(4'000'000 / layout.cells(), 5000, 40'000) / members.size();
  for (size_t member = 0; member < members.size(); ++member) {
    const std::vector<Question> questions = maker.about(rows[member], most_questions, generator);
    const size_t batch = Member::batch_rows(layout);
    for (size_t first = 0; first < questions.size(); first += batch) {
      ask(members[member],
          std::span(questions).subspan(first, std::min(batch, questions.size() - first)));
    }
  }
}

void HeldOut::ask(Member& member, std::span<const Question> questions) {
  const size_t width = layout_.cells();
  std::vector<float> shown(Member::batch_rows(layout_) * width);
  for (size_t i = 0; i < questions.size(); ++i) {
    float* const cells = &shown[i * width];
    layout_.to_cells(data_[questions[i].row], cells);
    for (const int column : questions[i].asked) cells[cell_of_column_[column]] = NAN;
    for (const int column : questions[i].companions) cells[cell_of_column_[column]] = NAN;
  }

  const Answers answers = member.ask(member.show(shown));
  std::vector<float> expected;
  for (int i = 0; i < std::ssize(questions); ++i) {
    for (const int column : questions[i].asked) {
      const int cell = cell_of_column_[column];
      const float truth = layout_.scaling.to_network(column, data_[questions[i].row][column]);
      const int levels = layout_.levels(cell);
      expected.assign(std::max(levels, 1), 0);
      answers.add_expected(i, cell, 1, expected.data());
      for (int level = 0; level < std::ssize(expected); ++level) {
        const float is_level = truth == static_cast<float>(level) ? 1 : 0;
        attempts_.push_back({cell, level, levels > 0 ? is_level : truth, expected[level],
                             answers.gaussian_fill(i, cell)});
      }
      cells_.push_back(
          {.column = column,
           .truth = data_[questions[i].row][column],
           .quantile = cell < layout_.numbers() ? answers.quantile(i, cell, truth) : kHole});
    }
  }
}

std::vector<HeldOutCell> HeldOut::cells(const Blend& blend) const {
  std::vector<HeldOutCell> cells = cells_;
  auto attempt = attempts_.begin();
  std::vector<float> expected;
  for (HeldOutCell& held_out : cells) {
    const Attempt first = *attempt;
    expected.resize(std::max(layout_.levels(first.cell), 1));
    for (float& slot : expected) slot = (attempt++)->network;
    blend.apply(first.cell, expected.data(), first.gaussian);
    held_out.guess = blend.guess(first.cell, expected.data());
  }
  return cells;
}

}  // namespace fillnet::mixture
