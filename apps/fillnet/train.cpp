// fillnet train: learn from a file, and save the model.
#include "apps/fillnet/console.hpp"
#include "apps/fillnet/training.hpp"

namespace fillnet {

void run_train(const TrainArguments& arguments) {
  const Console console(arguments.quiet);
  keep_apart({arguments.output, checkpoint_path(arguments)}, {arguments.data});
  check_writable(arguments.output);
  const Dataset dataset = read_dataset(arguments.data, arguments.read);
  console.say(introduce(dataset));

  Imputer imputer(arguments.method, arguments.device);
  fit(imputer, dataset.frame, arguments);
  imputer.save(arguments.output);
  remove_checkpoint(arguments);

  console.summarise(imputer.explain(dataset.frame), "to fill");
  console.wrote(arguments.output);
}

}  // namespace fillnet
