#include "io/dataset.hpp"

#include "io/idx.hpp"
#include "io/npy.hpp"
#include "io/piece_writer.hpp"
#include "io/png.hpp"
#include "io/table_read.hpp"
#include "io/table_write.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

namespace fs = std::filesystem;

Dataset with_contents(Array array, const ReadOptions& options) {
  return {read_contents(array, options), "", std::move(array)};
}

Dataset with_contents(Album album, const ReadOptions& options, Notes notes = {}) {
  return {whole_contents(read_frame(album, options)), "", std::move(album), std::move(notes)};
}

bool becomes_npy(const Dataset& dataset, const std::string& path) {
  const Array* array = std::get_if<Array>(&dataset.source);
  return fold(path).ends_with(".npy") && (array == nullptr || array->format != ArrayFormat::npy);
}

}  // namespace

Dataset open_dataset(const Bytes& bytes, const ReadOptions& options) {
  const std::string start = bytes.read(0, 16);
  if (is_npy(start)) return with_contents(open_npy(bytes), options);
  if (is_png(start)) return with_contents(Album{{{"", bytes.read()}}}, options);
  if (is_cifar(bytes)) return with_contents(open_cifar(bytes), options);
  if (is_idx(start)) return with_contents(open_idx(bytes), options);
  Notes notes;
  Table table = open_table(bytes, options, notes);
  return {read_contents(table, options, notes), "", std::move(table), std::move(notes)};
}

Dataset parse_dataset(std::string bytes, const ReadOptions& options) {
  return open_dataset(std::move(bytes), options);
}

Dataset read_dataset(const std::string& path, const ReadOptions& options) {
  const std::string name = path == "-" ? "standard input" : path;
  Dataset dataset = naming_file(name, [&] {
    std::error_code absent;
    if (!fs::is_directory(path, absent)) return open_dataset(Bytes::open(path), options);
    Notes notes;
    Album album = open_album(path, notes);
    return with_contents(std::move(album), options, notes);
  });
  dataset.name = printable(name);
  return dataset;
}

std::string default_output(const std::string& input) {
  if (is_stream(input)) return "-";
  fs::path path = input;
  std::error_code absent;
  if (fs::is_directory(path, absent)) {
    while (!path.has_filename() && path.has_relative_path()) path = path.parent_path();
    if (is_one_of(path.filename().string(), {".", ".."})) path = fs::canonical(path);
    return path.string() + ".filled";
  }
  std::string ending;
  if (fold(input).ends_with(".gz")) {
    ending = path.extension();
    path.replace_extension();
  }
  ending.insert(0, path.extension());
  return path.replace_extension().string() + ".filled" + ending;
}

void check_output(const Dataset& dataset, const std::string& path, int draws) {
  if (becomes_npy(dataset, path)) {
    if (!dataset.frame.is_images() || draws > 0) {
      fail("{}: the output has the input's format, which is not .npy", printable(path));
    }
  } else if (const Album* album = std::get_if<Album>(&dataset.source)) {
    if (album->is_folder() || draws > 0) return check_new_folder(path);
  }
  check_writable(path);
}

void write_filled(const Dataset& dataset, const Filler& fill, const std::string& path, Team* team) {
  const bool to_npy = becomes_npy(dataset, path);
  if (const auto* album = std::get_if<Album>(&dataset.source); album != nullptr && !to_npy) {
    if (rank_in(team) == 0) write_album(*album, fill(dataset.frame, 0), path);
    return;
  }
  const auto* table = std::get_if<Table>(&dataset.source);
  PieceWriter writer(dataset, path, team);
  if (to_npy) writer.write(npy_header_of(dataset.frame.data.schema, dataset.rows()));
  writer.write_pieces(fill, [&](int k, const Frame& given, const Frame& filled) {
    if (to_npy) return npy_rows(filled.data);
    if (table != nullptr) return filled_piece(*table, k, given, filled);
    return filled_piece(std::get<Array>(dataset.source), dataset.piece_starts[k], given, filled);
  });
  writer.commit();
}

void write_draws(const Dataset& dataset, int draws, const Drawer& draw, const std::string& path,
                 Team* team) {
  if (const auto* album = std::get_if<Album>(&dataset.source)) {
    const auto draw_all = [&](int index) { return draw(dataset.frame, 0, index); };
    if (rank_in(team) == 0) write_album_draws(*album, draws, draw_all, path);
    return;
  }
  const auto* table = std::get_if<Table>(&dataset.source);
  const auto* array = std::get_if<Array>(&dataset.source);
  PieceWriter writer(dataset, path, team);
  writer.write(table != nullptr ? long_header(*table) : stack_header(*array, draws));
  // A table's imputation 0 is the input.
  for (int imputation = table != nullptr ? 0 : 1; imputation <= draws; ++imputation) {
    const auto fill = [&](Frame piece, int first_row) {
      if (imputation == 0) return piece;
      return draw(std::move(piece), first_row, imputation - 1);
    };
    writer.write_pieces(fill, [&](int k, const Frame& given, const Frame& drawn) {
      if (table != nullptr) return long_piece(*table, k, imputation, given, drawn);
      return stacked_piece(*array, dataset.piece_starts[k], given, drawn);
    });
  }
  writer.commit();
}

void write_filled(const Dataset& dataset, const Frame& filled, const std::string& path) {
  const auto fill = [&](const Frame& piece, int first_row) {
    return slice_rows(filled, first_row, first_row + piece.rows());
  };
  write_filled(dataset, fill, path);
}

void write_with_holes(const Dataset& dataset, const Frame& holed, const std::string& path) {
  if (const auto* table = std::get_if<Table>(&dataset.source)) {
    if (becomes_npy(dataset, path)) check_output(dataset, path, 0);  // which refuses
    std::vector<bool> hidden;
    for (int i = 0; i < holed.rows(); ++i) {
      for (int j = 0; j < holed.width(); ++j) hidden.push_back(holed.has_hole(i, j));
    }
    OutputFile file(path);
    write_table_with_holes(*table, dataset.frame, hidden, file);
    return file.commit();
  }

  const auto* array = std::get_if<Array>(&dataset.source);
  if (array != nullptr && array->format == ArrayFormat::npy && array->type.kind == 'f') {
    return write_filled(dataset, holed, path);
  }
  if (!holed.kept.empty()) fail("with --keep, an array must be .npy of floats to take holes");
  write_npy(holed.data, path);
}

}  // namespace fillnet
