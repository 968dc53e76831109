#include "missingness/unseen_pixels.hpp"

#include <algorithm>
#include <numeric>

namespace fillnet {
namespace {

// The cell and the eight around it, in the same channel.
template <class Visit>
void for_each_near(int cell, ImageShape shape, Visit visit) {
  const int pixel = cell / shape.channels;
  const int y = pixel / shape.width;
  const int x = pixel % shape.width;
  for (int i = std::max(y - 1, 0); i < std::min(y + 2, shape.height); ++i) {
    for (int j = std::max(x - 1, 0); j < std::min(x + 2, shape.width); ++j) {
      visit((i * shape.width + j) * shape.channels + cell % shape.channels);
    }
  }
}

}  // namespace

std::vector<int> find_unseen_pixels(const Data& data) {
  std::vector<int> unseen(data.schema.image ? data.columns() : 0);
  std::iota(unseen.begin(), unseen.end(), 0);
  for (int i = 0; i < data.rows() && !unseen.empty(); ++i) {
    std::erase_if(unseen, [&](int cell) { return !is_hole(data[i][cell]); });
  }
  return unseen;
}

void fill_from_neighbours(std::span<double> image, ImageShape shape, std::span<const int> cells) {
  std::vector<bool> waiting(image.size());
  for (const int cell : cells) waiting[cell] = true;

  for (std::vector<int> next(cells.begin(), cells.end()); !next.empty();) {
    std::vector<int> rim;
    for (const int cell : next) {
      double sum = 0;
      int count = 0;
      for_each_near(cell, shape, [&](int near) {
        if (waiting[near]) return;
        sum += image[near];
        ++count;
      });
      if (count == 0) continue;
      image[cell] = sum / count;
      rim.push_back(cell);
    }
    for (const int cell : rim) waiting[cell] = false;

    next.clear();
    for (const int cell : rim) {
      for_each_near(cell, shape, [&](int near) {
        if (waiting[near]) next.push_back(near);
      });
    }
    std::ranges::sort(next);
    next.erase(std::unique(next.begin(), next.end()), next.end());
  }
}

}  // namespace fillnet
