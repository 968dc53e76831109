fillnet_library(io fillnet_missingness)
target_link_libraries(fillnet_io PRIVATE
  ZLIB::ZLIB PNG::PNG nlohmann_json::nlohmann_json Eigen3::Eigen)
