// From the options that a program gives to those that the engine takes. These throw if one is bad.
#pragma once

#include "api/imputer.hpp"
#include "include/fillnet/fillnet.hpp"

namespace fillnet {

Settings settings_of(const ImputeOptions&);
DeviceOptions device_of(const ImputeOptions&);

inline Rounding rounding_of(const ImputeOptions& options) {
  return options.round ? Rounding::like_column : Rounding::none;
}

}  // namespace fillnet
