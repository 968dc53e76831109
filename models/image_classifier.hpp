// A LeNet that learns from complete images, to judge whether filled ones can be recognised.
#pragma once

#include "engine/lenet.hpp"
#include "engine/trainer.hpp"
#include "missingness/data.hpp"

namespace fillnet {

class ImageClassifier {
 public:
  // Trains on the first `count` images. Labels count from 0.
  ImageClassifier(Trainer&, const Data& images, std::span<const int> labels, int count, int epochs);

  struct Reading {
    std::vector<int> labels;
    std::vector<float> features;  // LeNet::kFeatures for each image
  };
  Reading read(const Data& images);

 private:
  Stream& stream_;
  LeNet network_;
  OperandBuffer input_;
};

}  // namespace fillnet
