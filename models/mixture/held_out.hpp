// Asks each member about cells of the rows that it held out.
#pragma once

#include "models/mixture/blend.hpp"
#include "models/mixture/member.hpp"
#include "models/model.hpp"
#include "models/questions.hpp"

namespace fillnet::mixture {

class HeldOut {
 public:
  HeldOut(const Data&, const Layout&, Ensemble&, const RowLists& rows, Random);

  const std::vector<Attempt>& attempts() const { return attempts_; }

  // The same cells in the data's units, with the guesses that a fill would give.
  std::vector<HeldOutCell> cells(const Blend&) const;

 private:
  void ask(Member&, std::span<const Question>);

  const Data& data_;
  const Layout& layout_;
  std::vector<int> cell_of_column_;
  std::vector<Attempt> attempts_;
  std::vector<HeldOutCell> cells_;  // without their guesses
};

}  // namespace fillnet::mixture
