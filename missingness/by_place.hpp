// The mechanisms that never look at a value: MCAR, the patches and the observed square.
#pragma once

#include <random>

#include "missingness/simulator.hpp"

namespace fillnet {

class PlaceSimulator : public Simulator {
 public:
  static constexpr int kPatchSide = 5;

  PlaceSimulator(Mechanism, const Schema&, size_t rows);

  Range range() const override;
  Holes simulate(Strength, Random) override;
  void use_rows(const Data&, std::span<const int> rows) override { rows_ = rows.size(); }

 private:
  // One row's holes in the making. Its generator is its own, so that one more draw for this row
  // moves no other row's holes.
  struct Row {
    std::span<uint8_t> hidden;
    std::minstd_rand generator;
    bool spares_edge;

    int start_of_run(int length, int room);
  };

  void hide_row(int count, Row&) const;
  void paint_square(int side, uint8_t hidden, Row&) const;

  Mechanism mechanism_;
  int cells_;
  ImageShape image_;
  size_t rows_;
};

}  // namespace fillnet
