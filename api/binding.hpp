// Lines a frame up with a model. Three sets of columns meet here: the frame's (j), those of the
// training data (k), and the part of these that the model sees (m).
#pragma once

#include <functional>
#include <vector>

#include "io/model_file.hpp"

namespace fillnet {

Schema model_schema(const ModelCard&);

class Binding {
 public:
  // Throws if the frame lacks a column that the model sees. The card must outlive the binding.
  Binding(const ModelCard&, const Frame&);

  const Schema& schema() const { return schema_; }

  // The frame's column for the card's k-th, or -1 if it is absent or ignored.
  int position(size_t k) const { return positions_[k]; }

  struct Link {
    int k;
    int j;  // a cell of the frame's row, or -1
  };
  // Every pixel is a cell of an image's one column.
  Link link(int m) const { return card_.image ? Link{0, positions_[0] < 0 ? -1 : m} : links_[m]; }

  // Rows as the model sees them. A category that it never saw is a hole to it.
  Data gather_all(const Frame&) const;

  // Only the rows that have a hole to fill, a bounded number at a time.
  void for_each_chunk(const Frame&,
                      const std::function<void(const std::vector<int>& rows, Data&)>&) const;

  // A value of the card's k-th column, with a category's index as the filled frame has it.
  double to_frame(size_t k, double value) const {
    return to_frame_[k].empty() ? value : to_frame_[k][static_cast<size_t>(value)];
  }

  // Gives the frame's columns their roles in the model, and the categories that only it knew.
  void describe_filled(Frame&) const;

 private:
  void match(const Frame&);
  void match_levels(size_t k, const Column& present);
  bool has_hole(const Frame&, int row) const;
  void append_row(const Frame&, int row, Data&) const;

  const ModelCard& card_;
  Schema schema_;
  std::vector<int> positions_;
  std::vector<Link> links_;                    // of a table
  std::vector<std::vector<double>> to_model_;  // per k: for each of the frame's categories
  std::vector<std::vector<double>> to_frame_;  // per k: for each of the model's
};

}  // namespace fillnet
