#include "io/npy.hpp"

#include <charconv>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthAt = 8;  // after the magic and the version
constexpr size_t kAlignment = 64;

[[noreturn]] void refuse_header() { fail("its .npy header is cut short or damaged"); }

// The header is a Python dictionary. Returns it from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_header();
  return trim(header.substr(colon + 1));
}

// Such as '<f4'.
ElementType parse_type(std::string_view text) {
  if (text.size() >= 5 && has("<>|=", text[1]) && is_digit(text[3]) && text[4] == text[0]) {
    const ElementType type{text[2], static_cast<size_t>(text[3] - '0'), text[1] == '>'};
    if (is_supported(type)) return type;
  }
  fail("its elements ({}) are not plain numbers. Save it with .astype('float64')",
       printable(text.substr(0, text.find(',')), 20));
}

// Such as (60000, 28, 28).
std::vector<size_t> parse_shape(std::string_view text) {
  if (!text.starts_with('(') || !has(text, ')')) refuse_header();
  text = text.substr(0, text.find(')'));
  std::vector<size_t> shape;
  for (size_t at = 1; (at = text.find_first_not_of(" ,L", at)) != std::string_view::npos;) {
    const auto [end, error] = std::from_chars(&text[at], text.end(), shape.emplace_back());
    if (error != std::errc()) refuse_header();
    at = end - text.begin();
  }
  return shape;
}

ElementType type_for(const Schema& schema) {
  return {'f', schema.image ? sizeof(float) : sizeof(double)};
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Array open_npy(const Bytes& file) {
  const std::string bytes = file.read(0, kMiB);
  if (bytes.size() < kLengthAt + 4) refuse_header();
  const int version = static_cast<uint8_t>(bytes[kMagic.size()]);
  if (version < 1 || version > 3) fail("it has .npy version {}, and 1 to 3 are known", version);
  const ElementType length_type{'u', version == 1 ? 2U : 4U};
  const auto length = static_cast<size_t>(load_element(&bytes[kLengthAt], length_type));
  const size_t start = kLengthAt + length_type.size + length;
  if (start > bytes.size()) refuse_header();

  Array array{ArrayFormat::npy, file, start};
  const std::string_view header = std::string_view(bytes).substr(start - length, length);
  array.type = parse_type(value_of(header, "descr"));
  set_packed_axes(array, parse_shape(value_of(header, "shape")),
                  value_of(header, "fortran_order").starts_with("True"));
  return array;
}

std::string npy_header(ElementType type, const std::vector<size_t>& shape) {
  std::string text = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': (",
                                 type.big_endian ? '>' : '<', type.kind, type.size);
  for (const size_t size : shape) text += fmt::format("{}, ", size);
  text += ")}";
  std::string start = std::string(kMagic) + std::string{1, 0, 0, 0};
  text.append(kAlignment - 1 - (start.size() + text.size()) % kAlignment, ' ').append("\n");
  store_element(static_cast<double>(text.size()), {'u', 2}, &start[kLengthAt]);
  return start + text;
}

std::string npy_header_of(const Schema& schema, int rows) {
  const std::optional<ImageShape>& image = schema.image;
  std::vector<int> shape{rows, schema.columns()};
  if (image) shape = {rows, image->height, image->width};
  if (image && image->channels > 1) shape.push_back(image->channels);
  return npy_header(type_for(schema), std::vector<size_t>(shape.begin(), shape.end()));
}

std::string npy_rows(const Data& data) {
  const ElementType type = type_for(data.schema);
  std::string bytes(data.values.size() * type.size, '\0');
  for (size_t i = 0; i < data.values.size(); ++i) {
    store_element(data.values[i], type, &bytes[i * type.size]);
  }
  return bytes;
}

void write_npy(const Data& data, const std::string& path) {
  OutputFile file(path);
  file.write(npy_header_of(data.schema, data.rows()));
  file.write(npy_rows(data));
  file.commit();
}

}  // namespace fillnet
