#include "models/mixture/priors.hpp"

#include "kernels/cpu/loops.hpp"
#include "models/rows.hpp"

namespace fillnet::mixture {

Priors::Priors(const Data& data, const Layout& layout, const RowLists& rows, int threads)
    : members(static_cast<int>(rows.size())),
      numbers(layout.numbers()),
      group_size(group_size_for(numbers)),
      means(rows.size() * numbers),
      covariances(means.size() * group_size) {
  const auto sample = [&](int member) {
    return std::span(rows[member])
        .first(std::min<size_t>(rows[member].size(), layout.sample_size()));
  };
  const int groups = divide_up(numbers, group_size);
  cpu::in_parallel(threads, members * groups, [&](int first_task, int last_task) {
    for (int task = first_task; task < last_task; ++task) {
      const int member = task / groups;
      const int first = task % groups * group_size;
      const auto columns =
          std::span(layout.columns).subspan(first, std::min(group_size, numbers - first));
      const size_t start = static_cast<size_t>(member) * numbers + first;
      fit_gaussian(layout.numbers_in(data, sample(member), columns), &means[start],
                   &covariances[start * group_size], group_size);
    }
  });

  // A column is learned only from the rows that have it.
  const double observed = 1 - hole_share(data, sample(0));
  row_weight = static_cast<float>(1 / (observed * static_cast<double>(rows[0].size()) + 1));
}

Priors::Priors(const Layout& layout, const Tensors& tensors, const std::string& prefix, int member)
    : members(1), numbers(layout.numbers()), group_size(group_size_for(numbers)) {
  const auto take = [&](const std::string& name, int rows, int cols) {
    const auto values = floats_of_member(tensors, prefix + name, member, rows, cols);
    return std::vector(values.begin(), values.end());
  };
  means = take("gaussian.means", 1, numbers);
  covariances = take("gaussian.covariances", numbers, group_size);
}

void Priors::save(const std::string& prefix, Tensors& tensors) const {
  tensors[prefix + "gaussian.means"] = {{members, 1, numbers}, means};
  tensors[prefix + "gaussian.covariances"] = {{members, numbers, group_size}, covariances};
}

}  // namespace fillnet::mixture
