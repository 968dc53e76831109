// Batches of rows with holes made on purpose.
#pragma once

#include "engine/trainer.hpp"
#include "models/encoding.hpp"

namespace fillnet {

struct Corruption {
  Matrix<const float> keep_chances;  // optional: for each cell of each row of the data
  float least_hole_chance = 0;
  Distribution placeholder;
};

class CorruptedBatch {
 public:
  CorruptedBatch(Stream&, const Encoding&, int size);

  // Takes the step's batch from `rows`, and hides cells of it afresh.
  void draw(const Step&, Matrix<const float> rows, const Corruption&);

  Matrix<float> clean() const { return clean_; }
  Matrix<float> mask() const { return mask_; }
  Operand corrupted() const { return corrupted_; }

 private:
  Stream& stream_;
  Buffer<int> cell_of_feature_;
  Buffer<float> clean_, chances_, mask_;
  OperandBuffer corrupted_;
};

}  // namespace fillnet
