// The mechanisms whose holes depend on the values: MAR, MNAR and QMNAR.
#pragma once

#include "engine/buffer.hpp"
#include "missingness/simulator.hpp"

namespace fillnet {

// What those mechanisms read: values from 0 to 1, column after column. A table's columns are each
// scaled by their own range, and images by one. A category counts as its index, a colour pixel as
// the mean of its channels, and a hole as its column's typical value.
struct UnitColumns {
  UnitColumns(const Data&, std::span<const int> rows);

  std::span<const float> operator[](int column) const {
    return std::span(values).subspan(static_cast<size_t>(column) * shape.cols, shape.cols);
  }

  Shape shape;  // columns x rows
  std::vector<float> values;
};

// MAR and MNAR; kernels/mar.hpp has the formulas. Column j's rate is sigmoid(10 (u[j] + amount)),
// where u is one draw from a Gaussian with the data's covariance, so similar columns go together.
class MarSimulator : public Simulator {
 public:
  MarSimulator(Stream&, Mechanism, const Data&, std::span<const int> rows, Random);

  Range range() const override;
  Holes simulate(Strength, Random) override;
  void use_rows(const Data&, std::span<const int> rows) override;

 private:
  struct Column {
    double u;
    float weight, bias;
  };

  Stream& stream_;
  bool is_mnar_;
  std::vector<Column> columns_;
  Buffer<float> values_;
};

// QMNAR (Muzellec et al., 2020): in some columns, the lowest and highest values mostly go missing.
class QuantileSimulator : public Simulator {
 public:
  QuantileSimulator(Stream&, const Data&, std::span<const int> rows, Random);

  Range range() const override { return {0, static_cast<double>(order_.size())}; }
  Holes simulate(Strength, Random) override;
  void use_rows(const Data& data, std::span<const int> rows) override { values_ = {data, rows}; }

 private:
  UnitColumns values_;
  std::vector<float> bounds_;  // for each column, where the low tail ends and the high one starts
  std::vector<int> order_;     // in which columns are chosen
};

}  // namespace fillnet
