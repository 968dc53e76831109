#include "io/safetensors.hpp"

#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "io/element.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

using Json = nlohmann::json;

// A file is the header's length, a JSON header, and the tensors' bytes.
constexpr ElementType kLength{'u', 8};
constexpr std::string_view kChecksumKey = R"("crc32":")";
constexpr std::string_view kBlankChecksum = "00000000";

[[noreturn]] void refuse_damage() { fail("it is cut short, or was altered after it was written"); }

size_t checksum_place(std::string_view file) {
  const size_t key = file.find(kChecksumKey);
  if (key == std::string_view::npos) refuse_damage();
  const size_t place = key + kChecksumKey.size();
  if (place + kBlankChecksum.size() > file.size()) refuse_damage();
  return place;
}

// Of the whole file, with zeros in the checksum's own place.
std::string file_checksum(std::string_view file) {
  const size_t place = checksum_place(file);
  const uint32_t start = checksum(kBlankChecksum, checksum(file.substr(0, place)));
  return fmt::format("{:08x}", checksum(file.substr(place + kBlankChecksum.size()), start));
}

int64_t to_count(const Json& json) {
  if (!json.is_number_integer() || json.get<int64_t>() < 0) refuse_damage();
  return json.get<int64_t>();
}

template <class T>
std::vector<T> take_values(std::string_view bytes, const std::vector<int64_t>& shape) {
  double size = sizeof(T);  // an integer could overflow
  for (const int64_t extent : shape) size *= static_cast<double>(extent);
  if (size != static_cast<double>(bytes.size())) refuse_damage();
  std::vector<T> values(bytes.size() / sizeof(T));
  std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
  return values;
}

Tensors decode_tensors(const Json& header, std::string_view data) {
  Tensors tensors;
  size_t total = 0;  // bounds the memory, should tensors overlap
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const size_t begin = to_count(entry.at("data_offsets").at(0));
    const size_t end = to_count(entry.at("data_offsets").at(1));
    total += end - begin;
    if (begin > end || end > data.size() || total > data.size()) refuse_damage();
    const std::string_view bytes = data.substr(begin, end - begin);
    Tensor& tensor = tensors[name];
    for (const Json& extent : entry.at("shape")) tensor.shape.push_back(to_count(extent));
    if (entry.at("dtype") == "F32") {
      tensor.values = take_values<float>(bytes, tensor.shape);
    } else if (entry.at("dtype") == "F64") {
      tensor.values = take_values<double>(bytes, tensor.shape);
    } else {
      refuse_damage();
    }
  }
  return tensors;
}

TensorFile decode(const std::string& format, std::string_view bytes) {
  const double length = load_element(bytes.data(), kLength);
  if (length > static_cast<double>(bytes.size() - kLength.size)) refuse_damage();
  const size_t data_start = kLength.size + static_cast<size_t>(length);
  const Json header = Json::parse(bytes.substr(0, data_start).substr(kLength.size));

  TensorFile file;
  if (header.contains("__metadata__")) header["__metadata__"].get_to(file.metadata);
  if (file.metadata["format"] != format) fail("it is not a {} file", format);
  const std::string& version = file.metadata["version"];
  if (version != std::to_string(kFileVersion)) {
    fail("it has format version {}, and this fillnet reads version {}. Use a newer fillnet",
         printable(version, 10), kFileVersion);
  }
  if (file.metadata["crc32"] != file_checksum(bytes)) refuse_damage();
  file.tensors = decode_tensors(header, bytes.substr(data_start));
  return file;
}

}  // namespace

std::string encode_safetensors(const std::string& format,
                               std::map<std::string, std::string> metadata,
                               const Tensors& tensors) {
  metadata["format"] = format;
  metadata["version"] = std::to_string(kFileVersion);
  metadata["crc32"] = kBlankChecksum;
  Json header{{"__metadata__", metadata}};
  std::string data;
  // Doubles go first, so that every tensor is aligned.
  const auto append_all = [&]<class T>(T, const char* type) {
    for (const auto& [name, tensor] : tensors) {
      const auto* values = std::get_if<std::vector<T>>(&tensor.values);
      if (values == nullptr) continue;
      const size_t begin = data.size();
      data.append(reinterpret_cast<const char*>(values->data()), values->size() * sizeof(T));
      header[name] = {
          {"dtype", type}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
    }
  };
  append_all(0.0, "F64");
  append_all(0.0F, "F32");

  std::string file = std::string(kLength.size, '\0') + header.dump();
  file.append(sizeof(double) - file.size() % sizeof(double), ' ');
  store_element(static_cast<double>(file.size() - kLength.size), kLength, file.data());
  file += data;
  return file.replace(checksum_place(file), kBlankChecksum.size(), file_checksum(file));
}

TensorFile decode_safetensors(const std::string& format, std::string_view bytes) {
  if (!is_safetensors(bytes)) fail("it is not a {} file", format);
  try {
    return decode(format, bytes);
  } catch (const Json::exception&) {
    refuse_damage();
  }
}

bool is_safetensors(std::string_view bytes) {
  return bytes.size() > kLength.size &&
         bytes.substr(4).starts_with(std::string_view("\0\0\0\0{", 5));
}

uint32_t checksum(std::string_view bytes, uint32_t of_earlier_bytes) {
  if (bytes.empty()) return of_earlier_bytes;  // zlib would start afresh
  return crc32_z(of_earlier_bytes, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace fillnet
