// Any input, whatever its format: read it, and write it back filled.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "io/album.hpp"
#include "io/array.hpp"
#include "io/table.hpp"

namespace fillnet {

struct Dataset {
  std::string name;  // safe to print
  std::variant<Table, Array, Album> source;
  Frame frame;
  Notes notes;
};

// The format is told from the bytes, not from the name. The path "-" is standard input.
Dataset read_dataset(const std::string& path, const ReadOptions&);
Dataset parse_dataset(std::string bytes, const ReadOptions&);

// NAME.filled.EXT, or standard output for standard input.
std::string default_output(const std::string& input);

// Throws what writing would throw.
void check_output(const Dataset&, const std::string& path, int draws);

// These keep the input's format, except that images go to a name that ends in ".npy" as one.
void write_filled(const Dataset&, const Frame& filled, const std::string& path);
void write_draws(const Dataset&, int draws, const std::function<Frame(int)>& draw,
                 const std::string& path);

// `holed` is the frame with more holes. A table stays a table, and anything else becomes .npy.
void write_with_holes(const Dataset&, const Frame& holed, const std::string& path);

}  // namespace fillnet
