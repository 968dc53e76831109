// The words by which users choose settings, and the bounds on their numbers, on the command line
// and from programs.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/model.hpp"

namespace fillnet {

inline constexpr int kMostSteps = 1'000'000'000;  // or epochs, or rows in a batch
inline constexpr int kMostWidth = 100'000;
inline constexpr int kMostDraws = 10'000;
inline constexpr int kMostThreads = 1024;

template <class T>
using Words = std::vector<std::pair<std::string, T>>;

inline const Words<Effort> kEffortWords{
    {"fast", Effort::fast}, {"normal", Effort::normal}, {"best", Effort::best}};

inline const Words<Masks> kMasksWords{
    {"copy", Masks::copy}, {"learned", Masks::learned}, {"random", Masks::random}};

inline const Words<Architecture> kNetworkWords{{"mlp", Architecture::mlp},
                                               {"conv", Architecture::conv}};

inline const Words<Device> kDeviceWords{
    {"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}};

inline const Words<Precision> kPrecisionWords{{"auto", Precision::automatic},
                                              {"fp32", Precision::fp32},
                                              {"tf32", Precision::tf32},
                                              {"bf16", Precision::bf16}};

}  // namespace fillnet
