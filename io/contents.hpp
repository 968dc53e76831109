// A file's values, of which memory may hold only a share.
//
// Rows that are too many are dealt out like cards: of every run of as many rows as there are
// shares, each share gets one, at random. So each share is a uniform sample, even of a sorted file.
#pragma once

#include "io/hole_codes.hpp"
#include "io/pieces.hpp"

namespace fillnet {

struct Contents {
  // Every row or else the first share. Either way its columns describe the whole file.
  Frame frame;

  std::vector<size_t> holes;      // in the whole file, for each entry of frame.columns
  std::vector<int> piece_starts;  // each piece's first row, and then the number of rows
  int shares = 1;
  int threads = 1;

  // Reads some of a piece's rows again. Several threads may call it at once.
  std::function<Block(int piece, const RowTest&)> reread;

  int rows() const { return piece_starts.back(); }
  int pieces() const { return static_cast<int>(piece_starts.size()) - 1; }

  Frame piece(int index) const;
  void for_each_piece(const std::function<void(Frame)>&) const;

  Frame share(int index) const;
};

// Of a frame that is held as it is.
Contents whole_contents(Frame);

// Of a frame that is dealt into shares of at most so many rows. The frame must outlive them.
Contents dealt_contents(const Frame&, int most_rows);

Frame slice_rows(const Frame&, int first, int last);

// Makes the contents from one look at each piece.
class Census {
 public:
  Census(std::vector<int> piece_starts, size_t width, std::optional<ImageShape>,
         const ReadOptions&);

  // Takes the next piece.
  void add(const Block&);

  // Throws if a value looks like a code for a hole. The caller sets `reread`.
  Contents finish(std::vector<Column>, const std::vector<Origin>&);

 private:
  bool shows_new_column(const double* row);

  Contents contents_;
  size_t width_;
  Measure measure_;
  HoleCodes codes_;
  int row_ = 0;
  Block share_;
  std::vector<size_t> unseen_;  // the columns that have had no value yet
};

}  // namespace fillnet
