// Files that memory holds a share of, and jobs that two ranks of this machine share.
#include "io/model_file.hpp"
#include "tests/cli/shell.hpp"

#ifndef FILLNET_MPIRUN
#define FILLNET_MPIRUN ""
#endif

namespace fillnet::test {
namespace {

const bool kHasMpi = !std::string_view(FILLNET_MPIRUN).empty();

// Open MPI's settings for a container: root, few cores, and no network but the loopback.
const std::string kMpirun =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 "
    "OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none "
    "OMPI_MCA_oob_tcp_if_include=lo " FILLNET_MPIRUN " ";
const std::string kTrain = "fillnet train in.csv --hidden 16,16 --device cpu --precision fp32 ";

// The largest difference between two models' weights.
double gap_between(const Shell& shell, const std::string& name, const std::string& other) {
  const Tensors others = decode_model(shell.read(other)).tensors;
  double gap = 0;
  for (const auto& [key, tensor] : decode_model(shell.read(name)).tensors) {
    if (!key.starts_with("network.")) continue;
    const auto& a = std::get<std::vector<float>>(tensor.values);
    const auto& b = std::get<std::vector<float>>(others.at(key).values);
    for (size_t i = 0; i < a.size(); ++i) gap = std::max<double>(gap, std::abs(a[i] - b.at(i)));
  }
  return gap;
}

TEST_CASE("a file gets the same fills and summary, however much of it memory holds") {
  const Shell shell;
  shell.write("big.csv", "x,y,kind\n" + lines(600, [](int i) {
                           return fmt::format("{}.5,{},{}", i % 37,
                                              i < 90 || i % 9 == 0 ? "" : std::to_string(i % 23),
                                              i < 90 ? "child" : "adult");
                         }));
  const auto run = [&](const std::string& flags) {
    return shell.succeeds("fillnet impute big.csv -o - " + flags);
  };
  shell.succeeds("fillnet train big.csv -o model --steps 20 --hidden 8 --device cpu");
  for (const std::string flags : {"--model model", "--model model -m 2"}) {
    const Result whole = run(flags);
    const Result dealt = run(flags + " --rows-in-memory 100");
    CHECK(contains(whole.err, "90 fills are extrapolations"));
    CHECK((dealt.out == whole.out));
    CHECK(dealt.err == whole.err);
  }
  CHECK((run("--method mean --rows-in-memory 100").out == run("--method mean").out));

  const Result trained = run("--steps 20 --hidden 8 --rows-in-memory 100 --report page.html");
  CHECK(contains(trained.err, "of the rows at a time"));
  CHECK(parse_dataset(trained.out, {}).holes == std::vector<size_t>(3));
  CHECK(contains(shell.read("page.html"), "600 rows"));
}

TEST_CASE("two ranks train the model that one process does" * doctest::skip(!kHasMpi)) {
  const Shell shell;
  shell.succeeds(kTrain + "--steps 30 -o one");
  shell.succeeds(kTrain + "--steps 30 --batch 64 -o half");
  const Result two = shell.succeeds(kMpirun + "-np 2 " + kTrain + "--steps 30 -o two");
  CHECK(contains(two.err, "2 x cpu"));
  CHECK(two.err.find("wrote") == two.err.rfind("wrote"));
  CHECK(gap_between(shell, "two", "one") < 1e-5);
  CHECK(gap_between(shell, "half", "one") > 1e-3);
}

TEST_CASE("two ranks write the bytes that one process does" * doctest::skip(!kHasMpi)) {
  const Shell shell;
  const std::string padding(2000, 'x');
  shell.write("big.csv", replace_all(sample_table(4200), "\n", "," + padding + "\n"));  // 3 pieces
  shell.succeeds(kTrain + "--steps 10 -o model");
  for (const std::string flags : {"", " -m 2"}) {
    const std::string impute = "fillnet impute big.csv --model model --device cpu" + flags;
    shell.succeeds(impute + " -o one.csv");
    shell.succeeds(kMpirun + "-np 2 " + impute + " -o two.csv");
    CHECK((shell.read("two.csv") == shell.read("one.csv")));
  }
}

TEST_CASE("a rank that fails ends the job with its message" * doctest::skip(!kHasMpi)) {
  const Shell shell;
  const std::string first = kMpirun + "-np 1 " + kTrain + "-o model : -np 1 ";
  shell.fails(first + kTrain + "-o model --seed 2", 1, "rank 1: its files or flags are not");
  shell.fails(kMpirun + "-np 2 fillnet train absent.csv -o model", 1, "rank 0: absent.csv");
}

TEST_CASE("a job whose rank was killed resumes from its checkpoint" * doctest::skip(!kHasMpi)) {
  const Shell shell;
  const std::string train = kTrain + "--steps 600 -o ";
  shell.succeeds(kMpirun + "-np 2 " + train + "unbroken");

  const std::string doomed = train + "model --checkpoint-every 0";
  shell.write("doomed",
              "(until [ -e model.checkpoint ] || ! kill -0 $$; do sleep 0.01; done; "
              "kill -9 $$) &\nexec " +
                  doomed);
  CHECK(shell.run(kMpirun + "-np 1 " + doomed + " : -np 1 sh doomed").status != 0);
  CHECK_FALSE(std::filesystem::exists(shell / "model"));

  shell.write("alone.checkpoint", shell.read("model.checkpoint"));
  CHECK(contains(shell.succeeds(train + "alone --resume").err, "resuming"));
  CHECK(contains(shell.succeeds(kMpirun + "-np 2 " + train + "model --resume").err, "resuming"));
  CHECK((shell.read("model") == shell.read("unbroken")));
}

}  // namespace
}  // namespace fillnet::test
