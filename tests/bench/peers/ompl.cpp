// Plans with OMPL's RRT-Connect and its simplifier, on FCL's meshes, with no I/O. Prints a line for each problem: the
// seconds that it took, and the length of its path, or -1.
//
//   ompl PROBLEMS    (ompl.py writes the file)

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/narrowphase/collision.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace {

namespace ob = ompl::base;
namespace og = ompl::geometric;
using Pose = Eigen::Isometry3d;

constexpr double kMostSeconds = 10;

template <class T>
T read(std::istream& in) {
  T value{};
  in >> value;
  return value;
}

Eigen::Vector3d read_vector(std::istream& in) { return {read<double>(in), read<double>(in), read<double>(in)}; }

// A position, then roll, pitch and yaw.
Pose read_pose(std::istream& in) {
  const Eigen::Vector3d position = read_vector(in), rpy = read_vector(in);
  return Eigen::Translation3d(position) * Eigen::AngleAxisd(rpy.z(), Eigen::Vector3d::UnitZ()) *
         Eigen::AngleAxisd(rpy.y(), Eigen::Vector3d::UnitY()) * Eigen::AngleAxisd(rpy.x(), Eigen::Vector3d::UnitX());
}

std::shared_ptr<fcl::CollisionGeometryd> read_shape(std::istream& in) {
  const auto kind = read<std::string>(in);
  if (kind == "box") return std::make_shared<fcl::Boxd>(read_vector(in));
  if (kind == "cylinder") {
    const auto radius = read<double>(in);
    return std::make_shared<fcl::Cylinderd>(radius, read<double>(in));
  }
  auto mesh = std::make_shared<fcl::BVHModel<fcl::OBBRSSd>>();
  mesh->beginModel();
  for (int count = read<int>(in); count > 0; --count) {
    const Eigen::Vector3d a = read_vector(in), b = read_vector(in), c = read_vector(in);
    mesh->addTriangle(a, b, c);
  }
  mesh->endModel();
  return mesh;
}

bool collide(const fcl::CollisionObjectd* a, const fcl::CollisionObjectd* b) {
  fcl::CollisionResultd result;
  return fcl::collide(a, b, fcl::CollisionRequestd(), result) > 0;
}

class Robot {
 public:
  explicit Robot(std::istream& in) {
    for (int count = read<int>(in); count > 0; --count) {
      links_.push_back({read<int>(in), read<int>(in), read_pose(in), read_vector(in), Pose::Identity()});
    }
    for (int count = read<int>(in); count > 0; --count) {
      shapes_.push_back(
          {read<int>(in), read<bool>(in), read_pose(in), std::make_unique<fcl::CollisionObjectd>(read_shape(in))});
    }
    for (int count = read<int>(in); count > 0; --count) pairs_.push_back({read<int>(in), read<int>(in)});
  }

  // Only shapes whose bounding boxes overlap reach FCL's exact test, and the first contact ends the search.
  bool is_free(const double* q, const fcl::BroadPhaseCollisionManagerd& scene) {
    place(q);
    bool hit = false;
    const auto test = [](fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* found) {
      return *static_cast<bool*>(found) = collide(a, b);
    };
    for (auto shape = shapes_.rbegin(); shape != shapes_.rend(); ++shape) {
      if (shape->moves) scene.collide(shape->object.get(), &hit, test);
      if (hit) return false;
    }
    for (const auto& [i, j] : pairs_) {
      const fcl::CollisionObjectd *a = shapes_[i].object.get(), *b = shapes_[j].object.get();
      if (a->getAABB().overlap(b->getAABB()) && collide(a, b)) return false;
    }
    return true;
  }

 private:
  struct Link {
    int parent, joint;  // Either may be -1.
    Pose origin;
    Eigen::Vector3d axis;
    Pose in_world;
  };
  struct Shape {
    int link;
    bool moves;
    Pose origin;
    std::unique_ptr<fcl::CollisionObjectd> object;
  };

  void place(const double* q) {
    for (Link& link : links_) {
      link.in_world = link.parent < 0 ? link.origin : links_[link.parent].in_world * link.origin;
      if (link.joint >= 0) link.in_world.rotate(Eigen::AngleAxisd(q[link.joint], link.axis));
    }
    for (Shape& shape : shapes_) {
      shape.object->setTransform(links_[shape.link].in_world * shape.origin);
      shape.object->computeAABB();
    }
  }

  std::vector<Link> links_;
  std::vector<Shape> shapes_;
  std::vector<std::array<int, 2>> pairs_;
};

// All of OMPL's settings are its defaults, by which a move is sampled each hundredth of the space's diagonal.
double plan(std::istream& in, Robot& robot, const ob::StateSpacePtr& space) {
  ob::ScopedState<> start(space), goal(space);
  for (ob::ScopedState<>* state : {&start, &goal}) {
    for (unsigned j = 0; j < space->getDimension(); ++j) in >> (*state)[j];
  }
  std::vector<std::unique_ptr<fcl::CollisionObjectd>> obstacles;
  fcl::DynamicAABBTreeCollisionManagerd scene;
  for (int count = read<int>(in); count > 0; --count) {
    const Pose pose = read_pose(in);
    scene.registerObject(obstacles.emplace_back(std::make_unique<fcl::CollisionObjectd>(read_shape(in), pose)).get());
  }
  scene.setup();

  og::SimpleSetup setup(space);
  setup.setStateValidityChecker([&](const ob::State* state) {
    return robot.is_free(state->as<ob::RealVectorStateSpace::StateType>()->values, scene);
  });
  setup.setPlanner(std::make_shared<og::RRTConnect>(setup.getSpaceInformation()));
  setup.setStartAndGoalStates(start, goal);
  if (setup.solve(kMostSeconds) != ob::PlannerStatus::EXACT_SOLUTION) return -1;
  setup.simplifySolution();
  return setup.getSolutionPath().length();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  ompl::msg::noOutputHandler();
  ompl::RNG::setSeed(1);
  std::ifstream in(argv[1]);
  Robot robot(in);
  const auto space = std::make_shared<ob::RealVectorStateSpace>();
  for (int count = read<int>(in); count > 0; --count) {
    const auto lower = read<double>(in);
    space->addDimension(lower, read<double>(in));
  }
  for (int count = read<int>(in); count > 0; --count) {
    const auto start = std::chrono::steady_clock::now();
    const double length = plan(in, robot, space);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::printf("%.6g %.6g\n", elapsed.count(), length);
  }
  return in ? 0 : 2;
}
