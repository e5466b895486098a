// Times Pinocchio's collision check or distance, with coal and no I/O. Prints the seconds for one posture, and then the
// answer for each.
//
//   coal check|distance URDF SRDF PACKAGES POSTURES

#include <chrono>
#include <cstdio>
#include <fstream>
#include <pinocchio/collision/collision.hpp>
#include <pinocchio/collision/distance.hpp>
#include <pinocchio/parsers/srdf.hpp>
#include <pinocchio/parsers/urdf.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace pin = pinocchio;

std::vector<Eigen::VectorXd> read_postures(const std::string& path, int size) {
  std::ifstream file(path);
  std::vector<Eigen::VectorXd> postures;
  for (Eigen::VectorXd q(size); file >> q[0]; postures.push_back(q)) {
    for (int j = 1; j < size; ++j) file >> q[j];
  }
  return postures;
}

// rkit checks no pair that only one joint separates, so neither must coal.
void remove_neighbours(const pin::Model& model, pin::GeometryModel& shapes) {
  for (const pin::CollisionPair& pair : pin::GeometryModel::CollisionPairVector(shapes.collisionPairs)) {
    const pin::JointIndex a = shapes.geometryObjects[pair.first].parentJoint;
    const pin::JointIndex b = shapes.geometryObjects[pair.second].parentJoint;
    if (model.parents[a] == b || model.parents[b] == a) shapes.removeCollisionPair(pair);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() != 5) throw std::invalid_argument("expected check|distance URDF SRDF PACKAGES POSTURES");
  pin::Model model;
  pin::GeometryModel shapes;
  pin::urdf::buildModel(args[1], model);
  pin::urdf::buildGeom(model, args[1], pin::COLLISION, shapes, args[3]);
  shapes.addAllCollisionPairs();
  pin::srdf::removeCollisionPairs(model, shapes, args[2]);
  remove_neighbours(model, shapes);
  pin::Data data(model);
  pin::GeometryData shape_data(shapes);

  const bool checks = args[0] == "check";
  const auto answer = [&](const Eigen::VectorXd& q) -> double {
    if (checks) return pin::computeCollisions(model, data, shapes, shape_data, q, /*stopAtFirstCollision=*/true);
    return shape_data.distanceResults[pin::computeDistances(model, data, shapes, shape_data, q)].min_distance;
  };

  const std::vector<Eigen::VectorXd> postures = read_postures(args[4], model.nq);
  std::vector<double> answers;
  answers.reserve(postures.size());
  const auto start = std::chrono::steady_clock::now();
  for (const Eigen::VectorXd& q : postures) answers.push_back(answer(q));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::printf("%.6g\n", elapsed.count() / static_cast<double>(postures.size()));
  for (const double each : answers) std::printf("%.17g\n", each);
} catch (const std::exception& error) {
  std::fprintf(stderr, "coal: %s\n", error.what());
  return 2;
}
