// fillnet train: learn from a file, and save the model.
#include "apps/fillnet/console.hpp"
#include "apps/fillnet/training.hpp"

namespace fillnet {

void run_train(TrainArguments arguments) {
  start_run(arguments);
  if (arguments.writes()) {
    keep_apart({arguments.output, checkpoint_path(arguments)}, {arguments.data});
    check_writable(arguments.output);
  }
  const Dataset dataset = read_data(arguments, "train");

  Imputer imputer(arguments.method, arguments.device);
  fit(imputer, dataset, arguments);
  if (!arguments.writes()) return;
  imputer.save(arguments.output);
  remove_checkpoint(arguments);

  const Console console(arguments.quiet);
  console.summarise(imputer.explain(dataset), "to fill");
  console.wrote(arguments.output);
}

}  // namespace fillnet
