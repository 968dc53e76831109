// Each rung of bench/ladder must pass the case of the kernel that it stands in for.
#if FILLNET_HAS_CUDA
#include "bench/ladder/ladder.hpp"

#include <algorithm>

#include "tests/kernels/cases/trial.hpp"

namespace fillnet::testing {
namespace {

// `timed_at` is small enough for the lowest rung.
template <class Kernel>
Cases ladder_of(const std::string& name, const std::vector<ladder::Rung<Kernel>>& rungs,
                const char* case_name, Kind kind, Size timed_at) {
  std::vector<Case> cases;
  for (const auto& rung : rungs) {
    const auto body = [rung, case_name](Trial& t) {
      t.stand_in(rung.run);
      std::ranges::find(all_cases(), case_name, &Case::name)->body(t);
    };
    cases.push_back({.name = "ladder/" + name + "/" + rung.technique,
                     .body = body,
                     .kind = kind,
                     .rung = Case::Rung{timed_at, rung.needs_bf16}});
  }
  return Cases(cases);
}

const Cases kLadders[] = {
    ladder_of("adam", ladder::adam_rungs(), "adam_update", Kind::memory, {{1, 4096, 4096}}),
    ladder_of("column_sums", ladder::column_sums_rungs(), "column_sums", Kind::memory,
              {{1, 32768, 4096}}),
    ladder_of("mar", ladder::mar_rungs(), "mar", Kind::memory, {{1, 64, 65536}}),
    ladder_of("matmul", ladder::matmul_rungs(), "matmul/plain", Kind::product,
              {{1, 2048, 2048}, 2048}),
};

}  // namespace
}  // namespace fillnet::testing
#endif
