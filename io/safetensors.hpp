// The safetensors container, with a checksum. Model files and checkpoints are both such files.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "engine/tensors.hpp"

namespace fillnet {

inline constexpr int kFileVersion = 1;

struct TensorFile {
  std::map<std::string, std::string> metadata;  // UTF-8
  Tensors tensors;
};

// Adds "format", "version" and "crc32" to the metadata.
std::string encode_safetensors(const std::string& format,
                               std::map<std::string, std::string> metadata, const Tensors&);

// Throws if the file has another format or a newer version, or is cut or altered.
TensorFile decode_safetensors(const std::string& format, std::string_view bytes);

bool is_safetensors(std::string_view bytes);

uint32_t checksum(std::string_view bytes, uint32_t of_earlier_bytes = 0);

}  // namespace fillnet
