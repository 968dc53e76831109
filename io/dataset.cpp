#include "io/dataset.hpp"

#include "io/idx.hpp"
#include "io/input.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"
#include "io/table_read.hpp"
#include "io/table_write.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

namespace fs = std::filesystem;

template <class Source>
Dataset with_frame(Source source, const ReadOptions& options, Notes notes = {}) {
  Frame frame = read_frame(source, options);
  return {"", std::move(source), std::move(frame), std::move(notes)};
}

bool becomes_npy(const Dataset& dataset, const std::string& path) {
  const Array* array = std::get_if<Array>(&dataset.source);
  return fold(path).ends_with(".npy") && (array == nullptr || array->format != ArrayFormat::npy);
}

}  // namespace

Dataset parse_dataset(std::string bytes, const ReadOptions& options) {
  if (is_npy(bytes)) return with_frame(open_npy(std::move(bytes)), options);
  if (is_png(bytes)) return with_frame(Album{{{"", std::move(bytes)}}}, options);
  if (is_cifar(bytes)) return with_frame(open_cifar(std::move(bytes)), options);
  if (is_idx(bytes)) return with_frame(open_idx(std::move(bytes)), options);
  Notes notes;
  Table table = open_table(std::move(bytes), options, notes);
  Frame frame = read_frame(table, options, notes);
  return {"", std::move(table), std::move(frame), std::move(notes)};
}

Dataset read_dataset(const std::string& path, const ReadOptions& options) {
  const std::string name = path == "-" ? "standard input" : path;
  Dataset dataset = naming_file(name, [&] {
    std::error_code absent;
    if (!fs::is_directory(path, absent)) return parse_dataset(read_file(path), options);
    Notes notes;
    Album album = open_album(path, notes);
    return with_frame(std::move(album), options, notes);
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

void write_filled(const Dataset& dataset, const Frame& filled, const std::string& path) {
  if (becomes_npy(dataset, path)) return write_npy(filled.data, path);
  if (const auto* album = std::get_if<Album>(&dataset.source)) {
    return write_album(*album, filled, path);
  }
  OutputFile file(path);
  if (const auto* table = std::get_if<Table>(&dataset.source)) {
    write_table(*table, dataset.frame, filled, file);
  } else {
    write_array(std::get<Array>(dataset.source), dataset.frame, filled, file);
  }
  file.commit();
}

void write_draws(const Dataset& dataset, int draws, const std::function<Frame(int)>& draw,
                 const std::string& path) {
  if (const auto* album = std::get_if<Album>(&dataset.source)) {
    return write_album_draws(*album, draws, draw, path);
  }
  OutputFile file(path);
  if (const auto* table = std::get_if<Table>(&dataset.source)) {
    write_long_table(*table, dataset.frame, draws, draw, file);
  } else {
    write_array_draws(std::get<Array>(dataset.source), dataset.frame, draws, draw, file);
  }
  file.commit();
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
