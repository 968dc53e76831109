// Reads, fills and writes a file a few pieces at a time.
#pragma once

#include <optional>

#include "io/dataset.hpp"
#include "io/output.hpp"

namespace fillnet {

// In a team, piece k is the work of rank k modulo their number, and only rank 0 opens the output.
class PieceWriter {
 public:
  using Render = std::function<std::string(int piece, const Frame& given, const Frame& filled)>;

  PieceWriter(const Contents&, const std::string& path, Team*);

  void write(std::string_view header);

  // The filler runs on the calling thread, and may use the others. `render` runs on several.
  void write_pieces(const Filler&, const Render&);

  void commit();

 private:
  void pass_on(int piece, const std::string& bytes);

  const Contents& contents_;
  Team* team_;
  std::optional<OutputFile> file_;
};

}  // namespace fillnet
