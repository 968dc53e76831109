#include "apps/train_imputelm/sheets.hpp"

#include "io/sheet.hpp"
#include "missingness/mask_measures.hpp"

namespace fillnet {
namespace {

constexpr int kAcross = 12;

}  // namespace

void Sheets::fills(const Data& truth, const Data& holed, const Data& filled) const {
  const int across = std::min(kAcross, truth.rows());
  std::vector<Tile> tiles;
  for (const Data* images : {&truth, &holed, &filled}) {
    for (int i = 0; i < across; ++i) tiles.emplace_back((*images)[i].begin(), (*images)[i].end());
  }
  write_sheet(prefix + ".fills.png", tiles, shape, across);
}

void Sheets::masks(const Holes& simulated, const Holes& learned) const {
  const int singles = std::min(kAcross - 1, simulated.rows);
  std::vector<Tile> tiles;
  for (const Holes* holes : {&simulated, &learned}) {
    for (int i = 0; i < singles; ++i) tiles.emplace_back((*holes)[i].begin(), (*holes)[i].end());
    tiles.push_back(average_mask(*holes));
  }
  write_sheet(prefix + ".masks.png", tiles, shape, singles + 1);
}

void Sheets::weights(const Tensor& layer) const {
  const auto& values = std::get<std::vector<float>>(layer.values);
  const auto units = static_cast<size_t>(layer.shape.back());
  std::vector<Tile> tiles(std::min<size_t>(units, 6 * kAcross));
  for (size_t unit = 0; unit < tiles.size(); ++unit) {
    double largest = 0;
    for (size_t i = unit; i < values.size(); i += units) {
      largest = std::max(largest, std::abs(tiles[unit].emplace_back(values[i])));
    }
    for (double& weight : tiles[unit]) weight = (1 + weight / largest) / 2;
  }
  write_sheet(prefix + ".weights.png", tiles, shape, kAcross);
}

}  // namespace fillnet
