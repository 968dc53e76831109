// Small images side by side in one PNG.
#pragma once

#include <string>
#include <vector>

#include "missingness/data.hpp"

namespace fillnet {

// Pixels run from 0, black, to 1, and others are clipped. A hole is drawn in blue.
using Tile = std::vector<double>;

// `across` tiles to a row, each in a frame of one pixel, so that all rows are equally high.
void write_sheet(const std::string& path, const std::vector<Tile>&, ImageShape, int across);

}  // namespace fillnet
