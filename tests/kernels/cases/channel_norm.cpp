#include "kernels/channel_norm.hpp"

#include "tests/kernels/cases/images.hpp"
#include "tests/kernels/cases/reference.hpp"

namespace fillnet::testing {
namespace {

// The sums over one group of its inputs x, gradients d and tangents t. Everything about the group
// follows from them, also when one x is moved.
struct Group {
  double count = 0, x = 0, xx = 0, d = 0, dx = 0, t = 0, tx = 0, dt = 0;

  void add(double x_at, double d_at, double t_at, double times = 1) {
    count += times, x += times * x_at, xx += times * x_at * x_at;
    d += times * d_at, dx += times * d_at * x_at;
    t += times * t_at, tx += times * t_at * x_at, dt += times * d_at * t_at;
  }

  double mean() const { return x / count; }
  double variance() const { return std::max(xx / count - mean() * mean(), 0.); }
  double spread() const { return std::sqrt(variance() + 1e-5); }
  double d_n() const { return (dx - d * mean()) / spread(); }
  double t_n() const { return (tx - t * mean()) / spread(); }

  // The sum of d times the tangent of n along t: the slope of d_n(), by the quotient rule.
  double along_tangent() const {
    const double spread_slope = t_n() / count;
    return (dt - d * t / count - d_n() * spread_slope) / spread();
  }
};

struct NormTrial {
  NormTrial(Trial& trial, bool over_batch)
      : size(maps_for(trial.size())),
        shape(rows_of(trial.size().rows, size)),
        of_groups{1, over_batch ? 1 : shape.rows, size.channels},
        groups(static_cast<size_t>(of_groups.rows) * size.channels),
        gain(trial.input({1, 1, size.channels}, Type::fp32, trial.uniform(0.5, 1.5))),
        x(trial.uniform(-2, 4)) {}

  size_t index(At at) const {
    return static_cast<size_t>(at.row % of_groups.rows) * size.channels + at.col % size.channels;
  }
  const Group& group(At at) const { return groups[index(at)]; }
  double gain_at(At at) const { return gain(0, 0, at.col % size.channels); }
  double n(At at) const { return (x(at) - group(at).mean()) / group(at).spread(); }
  float share() const { return static_cast<float>(1 / groups[0].count); }

  void add_up(const Values& d_values, const Values& t_values) {
    d = d_values, t = t_values;
    for_each_element(shape, [&](At at) { groups[index(at)].add(x(at), d(at), t(at)); });
  }

  // An input with a value for each group.
  template <class Member>
  const Array& statistic(Trial& trial, Member member) const {
    return trial.input(of_groups, Type::fp32,
                       [&](At at) { return std::invoke(member, group(at)); });
  }

  // Of gain times a function of the group, in one of its x.
  double slope(double (Group::*function)() const, At at) const {
    const auto moved_to = [&](double value) {
      Group moved = group(at);
      moved.add(x(at), d(at), t(at), -1);
      moved.add(value, d(at), t(at));
      return gain_at(at) * (moved.*function)();
    };
    return reference::derivative(moved_to, x(at), 1e-4 * group(at).spread());
  }

  // Errors grow with this power of r, and in bf16 the kernel has only the rounded n.
  Values slack(bool bf16, int power) const {
    return [=, this](At at) { return (bf16 ? 3e-2 : 1e-4) / std::pow(group(at).spread(), power); };
  }

  ImageShape size;
  Shape shape, of_groups;
  std::vector<Group> groups;
  const Array& gain;
  Values x, d, t;
};

void moments(Trial& t) {
  const Shape shape{1, 1, t.size().cols};
  const double count = t.size().rows;
  const Values mean = t.uniform(-1, 1), variance = t.uniform(0, 2);
  const Array& means = t.updated(shape, Type::fp32, [&](At at) { return count * mean(at); });
  const Array& variances = t.updated(
      shape, Type::fp32, [&](At at) { return count * (variance(at) + mean(at) * mean(at)); });
  const Array& running_means = t.updated(shape, Type::fp32, t.uniform(-1, 1));
  const Array& running_variances = t.updated(shape, Type::fp32, t.uniform(0, 1));

  t.run(Moments{static_cast<float>(count), means, variances, running_means, running_variances});

  t.expect("means", means, mean);
  t.expect("variances", variances, variance);
  t.expect("running_means", running_means,
           [&](At at) { return 0.9 * running_means(at) + 0.1 * mean(at); });
  t.expect("running_variances", running_variances, [&](At at) {
    return 0.9 * running_variances(at) + 0.1 * variance(at) * count / std::max(count - 1, 1.);
  });
}

template <bool kOverBatch>
void normalise(Trial& t) {
  NormTrial c(t, kOverBatch);
  const Array& values = t.updated(c.shape, Type::operand, c.x);
  c.x = std::cref(values);
  c.add_up(c.x, c.x);
  const Array& bias = t.input(c.gain, Type::fp32, t.uniform(-1, 1));
  const Array& output = t.output(c.shape, Type::operand);

  t.run(Normalise{c.statistic(t, &Group::mean), c.statistic(t, &Group::variance), c.gain, bias,
                  0.25f, values, output});

  const auto activated = [&](At at) {
    const double z = c.gain_at(at) * c.n(at) + bias(0, 0, at.col % bias.cols);
    return std::max(z, z / 4);
  };
  t.expect(
      "values", values, [&](At at) { return c.n(at); }, {}, c.slack(false, 1));
  t.expect("output", output, activated, {}, c.slack(false, 1));
}

template <bool kOverBatch, bool kAdd>
void normalise_backward(Trial& t) {
  NormTrial c(t, kOverBatch);
  const Array& d = t.input(c.shape, Type::operand, t.uniform(-1, 1));
  c.add_up(std::cref(d), std::cref(d));
  const Array& n = t.input(c.shape, Type::operand, [&](At at) { return c.n(at); });
  const Array& output =
      kAdd ? t.updated(n, Type::operand, t.uniform(-1, 1)) : t.output(n, Type::operand);

  t.run(NormaliseBackward{c.statistic(t, &Group::variance),
                          c.gain,
                          n,
                          d,
                          {c.statistic(t, &Group::d), c.statistic(t, &Group::d_n), c.share()},
                          kAdd,
                          output});

  t.expect(
      "output", output, [&](At at) { return (kAdd ? output(at) : 0) + c.slope(&Group::d_n, at); },
      {}, c.slack(n.is_bf16(), 1));
}

void normalise_second_order(Trial& t) {
  NormTrial c(t, false);
  const Array& d = t.input(c.shape, Type::operand, t.uniform(-1, 1));
  const Array& tangent = t.input(c.shape, Type::operand, t.uniform(-1, 1));
  c.add_up(std::cref(d), std::cref(tangent));
  const Array& n = t.input(c.shape, Type::operand, [&](At at) { return c.n(at); });
  const Array& input_gradient = t.output(n, Type::operand);
  const Array& gain_gradients = t.output(c.of_groups, Type::fp32);

  t.run(NormaliseSecondOrder{c.statistic(t, &Group::variance),
                             c.gain,
                             n,
                             d,
                             tangent,
                             {c.statistic(t, &Group::d), c.statistic(t, &Group::d_n), c.share()},
                             {c.statistic(t, &Group::t), c.statistic(t, &Group::t_n), c.share()},
                             c.statistic(t, &Group::dt),
                             input_gradient,
                             gain_gradients});

  t.expect(
      "input_gradient", input_gradient, [&](At at) { return c.slope(&Group::along_tangent, at); },
      {}, c.slack(n.is_bf16(), 2));
  t.expect(
      "gain_gradients", gain_gradients, [&](At at) { return c.group(at).along_tangent(); }, {},
      c.slack(false, 1));
}

const Cases kChannelNormCases{
    {"normalise/moments", moments, Kind::latency},
    {"normalise/batch", normalise<true>},
    {"normalise/instance", normalise<false>, Kind::memory, false},
    {"normalise_backward/batch", normalise_backward<true, false>},
    {"normalise_backward/instance", normalise_backward<false, true>, Kind::memory, false},
    {"normalise_second_order", normalise_second_order},
};

}  // namespace
}  // namespace fillnet::testing
