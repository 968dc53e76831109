// Questions with known answers, from rows that a network has not trained on.
//
// A row that has holes already is as hard as the real ones once a single further cell is hidden:
// laying another row's holes over it would make it harder. So a question hides one cell, and with
// it only those cells that, in this data, tend to go missing along with it.
#pragma once

#include <random>
#include <span>
#include <vector>

#include "kernels/random.hpp"
#include "missingness/data.hpp"

namespace fillnet {

struct Question {
  int row;
  std::vector<int> asked;       // columns that are hidden and scored
  std::vector<int> companions;  // only hidden: their own holes usually come in other company
};

class QuestionMaker {
 public:
  // Learns from a random sample of the rows which holes come together.
  QuestionMaker(const Data&, Random);

  // About up to `most` of these rows' observed cells, in a random order.
  std::vector<Question> about(std::span<const int> rows, size_t most, std::mt19937_64&) const;

 private:
  using Bits = std::vector<uint64_t>;

  QuestionMaker(const Data&, std::span<const int> sample);
  Question make(int row, int column, std::mt19937_64&) const;

  // Of a cell's chance of being a hole when `column` is one, the share that is due to that.
  double excess(int column, int other) const;

  const Data& data_;
  double rows_;
  std::vector<Bits> holes_;               // for each column, a bit for each row of the sample
  std::vector<std::vector<int>> donors_;  // for each column, the rows where it is a hole
};

}  // namespace fillnet
