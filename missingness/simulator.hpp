// Ways of making holes in data.
#pragma once

#include <memory>

#include "engine/stream.hpp"
#include "kernels/random.hpp"
#include "missingness/data.hpp"
#include "missingness/holes.hpp"
#include "missingness/mechanism.hpp"

namespace fillnet {

// The one number that makes a mechanism hide more. A fraction of a count is rounded at random.
//
//   mcar, patch, fixed_patch   cells per row
//   patches                    squares per image
//   square                     pixels taken off the side of the square that stays observed
//   mar, mnar                  minus the offset of the sigmoid that gives the columns' rates
//   qmnar                      columns that lose their tails
struct Strength {
  double amount = 0;
  bool spares_edge = false;  // a patch never takes the last place that it fits, as in the thesis
};

// A mechanism, with its parameters drawn, at work on some rows of the data. The channels of a
// pixel go missing together, so to a simulator they are one cell.
class Simulator {
 public:
  struct Range {
    double low, high;  // amounts that hide nothing, and all that the mechanism can
  };

  virtual ~Simulator() = default;

  virtual Range range() const = 0;

  // The same source gives nearly the same holes for nearby strengths, which lets a search converge.
  virtual Holes simulate(Strength, Random) = 0;

  // Turns to other rows of the data, and keeps the parameters.
  virtual void use_rows(const Data&, std::span<const int> rows) = 0;
};

// Throws if the mechanism is for images and the data is a table. There must be a row.
std::unique_ptr<Simulator> make_simulator(Stream&, Mechanism, const Data&,
                                          std::span<const int> rows, Random);

// Cells as a simulator counts them, and how many of the data's columns make one.
inline int channels_of(const Schema& schema) { return schema.image ? schema.image->channels : 1; }
inline int cells_of(const Schema& schema) { return schema.columns() / channels_of(schema); }

// Makes the holes in these rows of the data.
void hide(const Holes&, std::span<const int> rows, Data&);

}  // namespace fillnet
