// fillnet pool, against the figures of R's mice 3.19 (pool.table) for the same estimates.
#include "tests/cli/shell.hpp"

namespace fillnet::test {
namespace {

const std::string kEstimates =
    ".imp,term,estimate,std.error,df.residual\n"
    "1,(Intercept),21.5,2.0,23\n1,age,-2.25,1.0,23\n"
    "2,(Intercept),24.0,2.5,23\n2,age,-1.5,1.25,23\n"
    "3,(Intercept),22.75,2.25,23\n3,age,-3.0,0.75,23\n";

// m, estimate, std.error, statistic, df, p.value, conf.low, conf.high, riv, lambda, fmi
void check_age(const std::string& estimates, const std::string& flags,
               const std::vector<double>& expected) {
  const Shell shell;
  shell.write("estimates.csv", estimates);
  const Frame frame =
      parse_dataset(shell.succeeds("fillnet pool estimates.csv" + flags).out, {}).frame;
  CHECK(frame.columns[0].levels == std::vector<std::string>{"(Intercept)", "age"});
  for (size_t k = 0; k < expected.size(); ++k) {
    CAPTURE(frame.columns[k + 1].name);
    CHECK(frame.data[1][k + 1] == doctest::Approx(expected[k]).epsilon(1e-8));
  }
}

TEST_CASE("pool agrees with mice") {
  const std::vector<double> small{3,           -2.25,        1.338531534,  -1.680946577,
                                  5.930163322, 0.1443536069, -5.534641208, 1.034641208,
                                  0.72,        0.4186046512, 0.5488139940};
  check_age(kEstimates, "", small);
  check_age(replace_all(kEstimates, "df.residual", "other"), " --df 23", small);
  check_age(replace_all(replace_all(kEstimates, ",", ";"), ".", ",")
                .replace(0, 40, ".imp;term;estimate;std.error;df.residual"),
            "", small);
  const std::vector<double> large{3,           -2.25,        1.338531534,  -1.680946577,
                                  11.41358025, 0.1199060351, -5.183115614, 0.6831156142,
                                  0.72,        0.4186046512, 0.4992779244};
  check_age(replace_all(kEstimates, ",23", ",Inf"), "", large);
  check_age(kEstimates, " --df Inf", large);
}

TEST_CASE("pool names what is wrong with a table") {
  const Shell shell;
  const auto check = [&](const std::string& estimates, std::string_view mention) {
    shell.write("estimates.csv", estimates);
    shell.fails("fillnet pool estimates.csv", 1, mention);
  };
  check(replace_all(kEstimates, "df.residual", "other"), "--df");
  check(kEstimates + "3,age,1,1,23\n", "line 8");
  check(kEstimates + "4,age,NA,1,23\n", "line 8");
  check(kEstimates + "1,bmi,1,1,23\n", "'bmi' has one draw");
  shell.fails("fillnet pool estimates.csv --df 0", 2, "above 0");
}

}  // namespace
}  // namespace fillnet::test
