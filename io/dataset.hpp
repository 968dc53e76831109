// Any input, whatever its format: read it, and write it back filled.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "io/album.hpp"
#include "io/array.hpp"
#include "io/table.hpp"
#include "kernels/team.hpp"

namespace fillnet {

struct Dataset : Contents {
  std::string name;  // safe to print
  std::variant<Table, Array, Album> source;
  Notes notes;
};

// The format is told from the bytes, not from the name. The path "-" is standard input.
Dataset read_dataset(const std::string& path, const ReadOptions&);
Dataset parse_dataset(std::string bytes, const ReadOptions&);
Dataset open_dataset(const Bytes&, const ReadOptions&);

// NAME.filled.EXT, or standard output for standard input.
std::string default_output(const std::string& input);

// Throws what writing would throw.
void check_output(const Dataset&, const std::string& path, int draws);

// Takes the piece that starts at this row, and returns it filled, or as the draw with this index.
using Filler = std::function<Frame(Frame piece, int first_row)>;
using Drawer = std::function<Frame(Frame piece, int first_row, int draw)>;

// These keep the input's format, except that images go to a name that ends in ".npy" as one.
// In a team, the ranks take turns at the pieces, and rank 0 writes them all.
void write_filled(const Dataset&, const Filler&, const std::string& path, Team* = nullptr);
void write_draws(const Dataset&, int draws, const Drawer&, const std::string& path,
                 Team* = nullptr);

// The two below need every row in memory.
void write_filled(const Dataset&, const Frame& filled, const std::string& path);

// `holed` is the frame with more holes. A table stays a table, and anything else becomes .npy.
void write_with_holes(const Dataset&, const Frame& holed, const std::string& path);

}  // namespace fillnet
