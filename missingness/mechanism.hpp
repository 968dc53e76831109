#pragma once

#include <string>
#include <vector>

namespace fillnet {

// How cells go missing. docs/simulators.md states each rule.
enum class Mechanism { mcar, mar, mnar, qmnar, patch, patches, fixed_patch, square };

inline const std::vector<std::pair<std::string, Mechanism>> kMechanisms{
    {"mcar", Mechanism::mcar},
    {"mar", Mechanism::mar},
    {"mnar", Mechanism::mnar},
    {"qmnar", Mechanism::qmnar},
    {"patch", Mechanism::patch},
    {"patches", Mechanism::patches},
    {"fixed-patch", Mechanism::fixed_patch},
    {"square", Mechanism::square}};

}  // namespace fillnet
