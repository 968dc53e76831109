// PNG images of one size, whose fully transparent pixels are the holes.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/read_options.hpp"

namespace fillnet {

struct Album {
  struct File {
    std::string name;  // within the folder; empty for a PNG given on its own
    std::string bytes;
  };
  std::vector<File> files;

  bool is_folder() const { return !files[0].name.empty(); }
};

// Every PNG in the folder and below it, in the order of their names.
Album open_album(const std::string& folder, Notes&);

// Values run from 0 to 255 whatever the bit depth. If any image is in colour, all are read so.
Frame read_frame(const Album&, const ReadOptions&);

// Throws unless the path is free or an empty folder: files in it would be lost.
void check_new_folder(const std::string& path);

// An image with no hole is copied. In the others, the filled pixels become opaque.
void write_album(const Album&, const Frame& filled, const std::string& path);

// One sub-folder for each draw: 1, 2, ...
void write_album_draws(const Album&, int draws, const std::function<Frame(int)>& draw,
                       const std::string& path);

}  // namespace fillnet
