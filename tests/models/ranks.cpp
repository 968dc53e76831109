// Training on shares of the rows, and on several ranks. Here the ranks are threads.
#include <barrier>
#include <future>

#include "models/model.hpp"
#include "tests/devices.hpp"
#include "tests/models/tables.hpp"

namespace fillnet::testing {
namespace {

constexpr int kRanks = 3;
const DeviceOptions kOneThread{.device = Device::cpu, .precision = Precision::fp32, .threads = 1};

struct Meeting {
  std::barrier<> barrier{kRanks};
  std::array<const void*, kRanks> offers{};
};

class ThreadTeam : public Team {
 public:
  ThreadTeam(Meeting& meeting, int own) : meeting_(meeting) {
    rank = own;
    size = kRanks;
  }
  ~ThreadTeam() override { meeting_.barrier.arrive_and_drop(); }

  void sum(std::span<float> values) override { add_up(values); }
  void sum(std::span<double> values) override { add_up(values); }
  std::string broadcast(std::string bytes) override { return exchange(bytes)[0]; }

  void send(const std::string&) override { FAIL("training sends nothing"); }
  std::string receive(int) override { throw std::logic_error("training receives nothing"); }
  void leave(int) override {}

 private:
  template <class T>
  std::vector<T> exchange(const T& own) {
    meeting_.offers[rank] = &own;
    meeting_.barrier.arrive_and_wait();
    std::vector<T> all;
    for (const void* offer : meeting_.offers) all.push_back(*static_cast<const T*>(offer));
    meeting_.barrier.arrive_and_wait();
    return all;
  }

  template <class T>
  void add_up(std::span<T> values) {
    const auto all = exchange(std::vector(values.begin(), values.end()));
    for (size_t i = 0; i < values.size(); ++i) values[i] = all[0][i] + all[1][i] + all[2][i];
  }

  Meeting& meeting_;
};

std::vector<double> weights_of(const std::string& method, const Data& data, Settings settings,
                               const DeviceOptions& options, const Monitor& monitor = {}) {
  settings.ranks = size_of(monitor.team);
  const auto model = make_model(method, data.schema, options);
  model->fit(data, settings, monitor);
  std::vector<double> weights;
  for (const auto& [name, tensor] : model->save()) {
    const auto* values = std::get_if<std::vector<float>>(&tensor.values);
    if (values != nullptr) weights.insert(weights.end(), values->begin(), values->end());
  }
  return weights;
}

// Checks that all the ranks end with them.
std::vector<double> weights_of_team(const std::string& method, const Data& data,
                                    const Settings& settings) {
  Meeting meeting;
  std::array<std::future<std::vector<double>>, kRanks> runs;
  for (int rank = 0; rank < kRanks; ++rank) {
    runs[rank] = std::async(std::launch::async, [&, rank] {
      ThreadTeam team(meeting, rank);
      return weights_of(method, data, settings, kOneThread, {.team = &team});
    });
  }
  std::vector<double> first = runs[0].get();
  CHECK((runs[1].get() == first && runs[2].get() == first));
  return first;
}

TEST_CASE("ranks train the model that one process does with their whole batch") {
  const Data data = with_scattered_holes(related_table(90));
  const Settings settings{.epochs = 3, .batch = 24, .hidden = {24, 24}};
  for (const std::string& method : method_names()) {
    CAPTURE(method);
    CHECK(distance(weights_of_team(method, data, settings),
                   weights_of(method, data, settings, kOneThread)) < 1e-5);
  }
}

TEST_CASE("with batch norm, which sees only a rank's rows, ranks come close to one process") {
  Data images = with_scattered_holes(related_table(96 * 16));
  images.schema = {std::vector<int>(80), ImageShape{8, 10}};
  Settings settings{.steps = 4,
                    .batch = 48,
                    .hidden = {16, 16},
                    .learning_rate = 0.02f,
                    .network = Architecture::conv};
  const auto team = weights_of_team("misgan", images, settings);
  const auto alone = weights_of("misgan", images, settings, kOneThread);
  settings.learning_rate = 1e-9f;
  const auto untrained = weights_of("misgan", images, settings, kOneThread);
  CHECK(distance(team, alone) < 0.7 * distance(untrained, alone));
}

// In the first share the two columns are unrelated. Only the others show that they are equal.
struct Dealt {
  static Data share(int index) {
    std::mt19937_64 generator(index);
    std::normal_distribution<double> normal;
    Data data{{{0, 0}}};
    for (int row = 0; row < 256 - index % 2; ++row) {
      const double x = normal(generator);
      data.values.insert(data.values.end(), {x, row % 8 == 0 ? kHole
                                                : index == 0 ? normal(generator)
                                                             : x});
    }
    return data;
  }

  std::vector<int> reads;
  Data first = share(0);
  Settings settings{
      .epochs = 2,
      .batch = 64,
      .hidden = {16},
      .learning_rate = 0.02f,
      .shares = {6, 1533, [this](int index) { return share(reads.emplace_back(index)); }}};
};

TEST_ON_DEVICES("mixture trains on each share in turn") {
  Dealt dealt;
  const auto model = make_model("mixture", dealt.first.schema, options);
  model->fit(dealt.first, dealt.settings, {});
  CHECK(dealt.reads == std::vector{1, 2, 3, 4, 5, 1, 2, 3, 4, 5});

  Data asked{dealt.first.schema, {1, kHole, -1, kHole}};
  model->fill(asked);
  CHECK(asked[0][1] - asked[1][1] > 1);
}

TEST_CASE("a run on shares resumes to the same weights") {
  Dealt dealt;
  std::vector<Tensors> checkpoints;
  const Monitor saving{.on_checkpoint = [&](const Tensors& state) { checkpoints.push_back(state); },
                       .checkpoint_seconds = 0};
  const auto unbroken = weights_of("mixture", dealt.first, dealt.settings, kOneThread, saving);
  for (const int step : {3, 4, 13, 25}) {
    CHECK((weights_of("mixture", dealt.first, dealt.settings, kOneThread,
                      {.resume = checkpoints.at(step)}) == unbroken));
  }
}

}  // namespace
}  // namespace fillnet::testing
