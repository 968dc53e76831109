#include "io/idx.hpp"

#include <array>

#include "io/text.hpp"

namespace fillnet {
namespace {

// An IDX file starts with two zeros, a type code, the rank, and then each axis's size.
constexpr size_t kIdxWord = 4;
constexpr ElementType kIdxSize{'u', kIdxWord, true};

struct IdxType {
  char code;
  ElementType type;
};
constexpr std::array<IdxType, 6> kIdxTypes{{{0x08, {'u', 1, true}},
                                            {0x09, {'i', 1, true}},
                                            {0x0B, {'i', 2, true}},
                                            {0x0C, {'i', 4, true}},
                                            {0x0D, {'f', 4, true}},
                                            {0x0E, {'f', 8, true}}}};

// A CIFAR-10 record is a label and then a red, a green and a blue plane.
constexpr size_t kCifarSide = 32;
constexpr size_t kCifarPlane = kCifarSide * kCifarSide;
constexpr size_t kCifarRecord = 1 + 3 * kCifarPlane;
constexpr int kCifarClasses = 10;

Data read_idx_data(const std::string& path) {
  return naming_file(path,
                     [&] { return read_contents(open_idx(Bytes::open(path)), {}).frame.data; });
}

}  // namespace

bool is_idx(std::string_view bytes) {
  return bytes.size() >= kIdxWord && bytes[0] == 0 && bytes[1] == 0 &&
         std::ranges::count(kIdxTypes, bytes[2], &IdxType::code) == 1;
}

Array open_idx(const Bytes& file) {
  const std::string bytes = file.read(0, kIdxWord * (1 + UINT8_MAX));
  if (!is_idx(bytes)) fail("it is not an IDX file");
  const size_t rank = static_cast<uint8_t>(bytes[3]);
  const size_t start = kIdxWord * (1 + rank);
  if (start > bytes.size()) fail("its IDX header is cut short");
  std::vector<size_t> shape;
  for (size_t at = kIdxWord; at < start; at += kIdxWord) {
    shape.push_back(static_cast<size_t>(load_element(&bytes[at], kIdxSize)));
  }
  const ElementType type = std::ranges::find(kIdxTypes, bytes[2], &IdxType::code)->type;
  Array array{ArrayFormat::idx, file, start, type};
  set_packed_axes(array, shape, false);
  return array;
}

std::string idx_header(ElementType type, const std::vector<size_t>& shape) {
  std::string header(kIdxWord * (1 + shape.size()), '\0');
  header[2] = std::ranges::find(kIdxTypes, type, &IdxType::type)->code;
  header[3] = static_cast<char>(shape.size());
  for (size_t k = 0; k < shape.size(); ++k) {
    store_element(static_cast<double>(shape[k]), kIdxSize, &header[kIdxWord * (1 + k)]);
  }
  return header;
}

bool is_cifar(const Bytes& bytes) {
  if (bytes.size() == 0 || bytes.size() % kCifarRecord != 0) return false;
  // The last label is a tab, with which a table may start too.
  bool has_other_label = false;
  for (size_t at = 0; at < bytes.size(); at += kCifarRecord) {
    const uint8_t label = bytes.read(at, 1)[0];
    if (label >= kCifarClasses) return false;
    has_other_label = has_other_label || label != '\t';
  }
  return has_other_label;
}

Array open_cifar(const Bytes& bytes) {
  if (!is_cifar(bytes)) fail("it is not a batch of CIFAR-10's binary version");
  const size_t images = bytes.size() / kCifarRecord;
  return {ArrayFormat::cifar,
          bytes,
          1,
          {'u', 1},
          {{images, kCifarRecord}, {kCifarSide, kCifarSide}, {kCifarSide, 1}, {3, kCifarPlane}}};
}

LabelledImages read_idx(const std::string& images_path, const std::string& labels_path) {
  LabelledImages set{read_idx_data(images_path)};
  const Data labels = read_idx_data(labels_path);
  const auto is_label = [](double value) { return value >= 0 && value <= 255; };
  if (!set.images.schema.image || std::ssize(labels.values) != set.images.rows() ||
      !std::ranges::all_of(labels.values, is_label)) {
    fail("{} does not hold one label for each image of {}", printable(labels_path),
         printable(images_path));
  }
  set.labels.assign(labels.values.begin(), labels.values.end());
  return set;
}

LabelledImages read_cifar(const std::string& batch_path) {
  return naming_file(batch_path, [&] {
    const Array batch = open_cifar(Bytes::open(batch_path));
    LabelledImages set{read_contents(batch, {}).frame.data};
    for (size_t at = 0; at < batch.bytes.size(); at += kCifarRecord) {
      set.labels.push_back(static_cast<uint8_t>(batch.bytes.read(at, 1)[0]));
    }
    return set;
  });
}

}  // namespace fillnet
