#include "io/piece_writer.hpp"

namespace fillnet {

PieceWriter::PieceWriter(const Contents& contents, const std::string& path, Team* team)
    : contents_(contents), team_(team) {
  if (rank_in(team) == 0) file_.emplace(path);
}

void PieceWriter::write(std::string_view header) {
  if (file_) file_->write(header);
}

void PieceWriter::write_pieces(const Filler& fill, const Render& render) {
  struct Work {
    int piece;
    Frame given, filled;
    std::string bytes;
  };
  const size_t threads = std::min(contents_.threads, kMostPieceThreads);
  for (int next = rank_in(team_); next < contents_.pieces();) {
    std::vector<Work> works;
    for (; next < contents_.pieces() && works.size() < threads; next += size_of(team_)) {
      works.push_back({next});
    }
    const auto count = static_cast<int>(works.size());
    side_by_side(count, [&](int i) { works[i].given = contents_.piece(works[i].piece); });
    for (Work& work : works) work.filled = fill(work.given, contents_.piece_starts[work.piece]);
    side_by_side(count, [&](int i) {
      works[i].bytes = render(works[i].piece, works[i].given, works[i].filled);
    });
    for (const Work& work : works) pass_on(work.piece, work.bytes);
  }
}

// Each piece of rank 0's is followed by one of each other rank's.
void PieceWriter::pass_on(int piece, const std::string& bytes) {
  if (!file_) return team_->send(bytes);
  file_->write(bytes);
  for (int rank = 1; rank < std::min(size_of(team_), contents_.pieces() - piece); ++rank) {
    file_->write(team_->receive(rank));
  }
}

void PieceWriter::commit() {
  if (file_) file_->commit();
}

}  // namespace fillnet
