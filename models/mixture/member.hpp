// One trained network of the ensemble, ready to answer questions about rows on the host.
#pragma once

#include <deque>
#include <span>

#include "models/mixture/network.hpp"

namespace fillnet::mixture {

// What a member says about a batch of rows: a copy of its head on the host.
class Answers {
 public:
  Answers(Stream&, const Layout&, Matrix<const float> outputs, Matrix<const float> filled);
  Answers(const Answers&) = delete;  // the head points into it

  // Adds this share of the cell's expected value or, for a category, each level's chance.
  void add_expected(int row, int cell, float share, float* sums) const;

  // Zero for a cell that is not a table's number.
  float gaussian_fill(int row, int cell) const {
    return cell < head_.numbers() ? head_.filled[row][cell] : 0;
  }

  // A table's number: its distribution, and the chance that it is below `value`.
  GaussianMixture number(int row, int cell) const { return head_.number(row, cell); }
  double quantile(int row, int cell, float value) const;

 private:
  bool is_image_;
  std::vector<float> outputs_, filled_;
  std::vector<int> first_outputs_;
  TableHead head_;
};

class Member {
 public:
  // Takes member `index` of the ensemble whose weights are in `tensors`, under this prefix.
  Member(Stream&, const Layout&, const Tensors&, const std::string& prefix, int index);

  // Every pass has this many rows. The same sums in the same order then give a row the same fill
  // alone as among others.
  static int batch_rows(const Layout& layout) {
    return std::clamp((1 << 20) / layout.outputs(), 32, 512);
  }

  // Brings a whole batch of cells to the device, where any member can be asked about it.
  Matrix<const float> show(std::span<const float> cells);
  Answers ask(Matrix<const float> shown);

  // Replaces a whole batch's holes by a joint random draw.
  void draw(std::vector<float>& cells, Matrix<const float> reaches, Random);

 private:
  Stream& stream_;
  const Layout& layout_;
  Network network_;
};

using Ensemble = std::deque<Member>;

// Calls work(rows, cells) for each batch of these rows. Spare rows are zeros.
template <class Work>
void for_each_batch(const Layout& layout, const Data& data, std::span<const int> rows, Work work) {
  const size_t size = Member::batch_rows(layout);
  for (size_t first = 0; first < rows.size(); first += size) {
    const auto batch = rows.subspan(first, std::min(size, rows.size() - first));
    std::vector<float> cells(size * layout.cells());
    for (size_t i = 0; i < batch.size(); ++i)
      layout.to_cells(data[batch[i]], &cells[i * layout.cells()]);
    work(batch, cells);
  }
}

}  // namespace fillnet::mixture
