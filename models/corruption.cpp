#include "models/corruption.hpp"

#include "kernels/mask.hpp"

namespace fillnet {

CorruptedBatch::CorruptedBatch(Stream& stream, const Encoding& encoding, int size)
    : stream_(stream),
      cell_of_feature_(encoding.upload_cell_of_feature(stream)),
      clean_(stream, {1, size, encoding.features()}),
      chances_(stream, {1, size, encoding.cells()}),
      mask_(stream, chances_),
      corrupted_(stream, clean_) {}

void CorruptedBatch::draw(const Step& step, Matrix<const float> rows,
                          const Corruption& corruption) {
  step.batches.gather(rows, clean_);
  if (corruption.keep_chances) step.batches.gather(corruption.keep_chances, chances_);
  stream_.run(SampleMask{.keep_chances = corruption.keep_chances ? chances_ : Matrix<float>{},
                         .least_hole_chance = corruption.least_hole_chance,
                         .random = step.batches.random("mask"),
                         .mask = mask_});
  stream_.run(Corrupt{.values = clean_,
                      .mask = mask_,
                      .cell_of_feature = cell_of_feature_,
                      .placeholder = corruption.placeholder,
                      .random = step.batches.random("placeholder"),
                      .corrupted = corrupted_});
}

}  // namespace fillnet
