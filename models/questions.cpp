#include "models/questions.hpp"

#include <algorithm>
#include <bit>

#include "engine/trainer.hpp"
#include "missingness/simulator.hpp"
#include "models/rows.hpp"

namespace fillnet {

QuestionMaker::QuestionMaker(const Data& data, Random random)
    : QuestionMaker(data, split_rows(first_rows(data.rows()), 1, 2000, random).validation) {}

QuestionMaker::QuestionMaker(const Data& data, std::span<const int> sample)
    : data_(data),
      rows_(static_cast<double>(sample.size())),
      holes_(data.columns(), Bits(sample.size() / 64 + 1)),
      donors_(data.columns()) {
  for (size_t i = 0; i < sample.size(); ++i) {
    for (int j = 0; j < data.columns(); ++j) {
      if (!is_hole(data[sample[i]][j])) continue;
      holes_[j][i / 64] |= uint64_t{1} << (i % 64);
      donors_[j].push_back(sample[i]);
    }
  }
}

double QuestionMaker::excess(int column, int other) const {
  double both = 0;
  for (size_t i = 0; i < holes_[column].size(); ++i)
    both += std::popcount(holes_[column][i] & holes_[other][i]);
  const auto missing = static_cast<double>(donors_[column].size());
  const auto other_missing = static_cast<double>(donors_[other].size());
  if (missing == rows_) return 0;
  const double with = both / missing;
  const double without = (other_missing - both) / (rows_ - missing);

  // Within three standard errors, the holes are taken to be unrelated.
  const double usual = other_missing / rows_;
  const double noise = std::sqrt(usual * (1 - usual) * (1 / missing + 1 / (rows_ - missing)));
  return with - without > 3 * noise ? (with - without) / (1 - without) / with : 0;
}

Question QuestionMaker::make(int row, int column, std::mt19937_64& generator) const {
  const std::vector<int>& donors = donors_[column];
  const int donor = donors.empty() ? -1 : donors[generator() % donors.size()];
  std::uniform_real_distribution<double> uniform;

  // A wide table's row can spare one cell in fifty without getting much harder, which saves many
  // questions.
  const double spare = data_.columns() > 100 && !data_.schema.image ? 0.02 : 0;
  const int channels = channels_of(data_.schema);
  Question question{row, {column}};
  for (int j = 0; j < data_.columns(); ++j) {
    if (j == column || is_hole(data_[row][j])) continue;
    const double chance = uniform(generator);
    if (chance < spare) {
      question.asked.push_back(j);
    } else if (j / channels == column / channels ||
               (donor >= 0 && is_hole(data_[donor][j]) && chance < spare + excess(column, j))) {
      question.companions.push_back(j);
    }
  }
  return question;
}

std::vector<Question> QuestionMaker::about(std::span<const int> rows, size_t most,
                                           std::mt19937_64& generator) const {
  std::vector<std::pair<int, int>> observed;
  for (const int row : rows) {
    for (int column = 0; column < data_.columns(); ++column) {
      if (!is_hole(data_[row][column])) observed.emplace_back(row, column);
    }
  }
  std::shuffle(observed.begin(), observed.end(), generator);
  observed.resize(std::min(observed.size(), most));

  std::vector<Question> questions;
  for (const auto& [row, column] : observed) questions.push_back(make(row, column, generator));
  return questions;
}

}  // namespace fillnet
