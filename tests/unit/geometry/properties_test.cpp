#include <catch2/catch.hpp>

#include "geometry/proximity.hpp"
#include "geometry/sweeper.hpp"
#include "random_cell.hpp"

namespace rkit::test {
namespace {

Pose world_pose(const BodyPart& part, const Kinematics<double>& kinematics) {
  return part.body == kWorld ? part.X_BS : kinematics.X_WB[part.body] * part.X_BS;
}

// Every pair that is checked, with no ball or tree to leave any out.
std::vector<PartPair> every_pair(const Cell& cell) {
  std::vector<PartPair> pairs;
  const RobotParts& robot = cell.robot();
  for (const RobotParts::GroupPair& groups : robot.pairs) {
    for (const auto& [a, b] : groups.parts) pairs.push_back({&robot.parts[a], &robot.parts[b]});
  }
  for (const RobotPart& part : robot.parts) {
    if (part.body == 0 && !cell.model().floating) continue;
    for (const BodyPart& obstacle : cell.obstacles()[0]->parts) pairs.push_back({&part, &obstacle});
  }
  return pairs;
}

std::vector<Convex> convex_pieces(const Solid& solid) {
  if (!solid.mesh) return {Convex(solid)};
  std::vector<Convex> pieces;
  const std::vector<Vec3>& at = solid.mesh->vertices;
  for (const auto& [a, b, c] : solid.mesh->triangles) pieces.emplace_back(std::vector{at[a], at[b], at[c]});
  return pieces;
}

}  // namespace

TEST_CASE("the distance from a ball to each kind of shape is that of its closed form") {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Solid solid = random_solid(random, 0), ball{{Geometry::Kind::sphere, {}, {0.01, 0.01, 0}}};
    if (solid.kind == Geometry::Kind::ellipsoid) continue;
    const Pose X = random_pose(random, 0.25);
    const double expected = std::max(distance_to(solid, X.p) - 0.01, 0.0);
    const Form a(ball), b(solid);
    Gap one_way{kUnlimited, kUnlimited}, other_way = one_way;
    find_nearer(a.root, X, b.root, one_way);
    find_nearer(b.root, inverse(X), a.root, other_way);
    CHECK(std::abs(one_way.at_most - expected) < 1e-6);
    CHECK(std::abs(other_way.at_most - expected) < 1e-6);
    CHECK(find_touch(a.root, X, b.root, 0).has_value() == (expected == 0));
  }
}

TEST_CASE("a tree of hulls gives what trying every two triangles does") {
  Random random(2);
  for (int trial = 0; trial < 150; ++trial) {
    const Solid a = random_solid(random, 0), b = random_solid(random, 0);
    const Pose X = random_pose(random, 0.2);
    const std::vector<Convex> of_a = convex_pieces(a), of_b = convex_pieces(b);
    double expected = kUnlimited;
    for (const Convex& one : of_a) {
      for (const Convex& other : of_b) expected = std::min(expected, gap_between(one, X, other, {0, expected}).at_most);
    }
    const Form form_a(a), form_b(b);
    Gap gap{kUnlimited, kUnlimited};
    find_nearer(form_a.root, X, form_b.root, gap);
    CHECK(std::abs(gap.at_most - expected) < 1e-6);
    CHECK(find_touch(form_a.root, X, form_b.root, expected + 1e-6));
    if (expected > 1e-6) CHECK(!find_touch(form_a.root, X, form_b.root, expected - 1e-6));
  }
}

TEST_CASE(
    "the distance is 0 just where there is a collision, is the least of all pairs, and joins two of their points") {
  Random random(3);
  int collisions = 0, postures = 0;
  for (int robot = 0; robot < 30; ++robot) {
    const RandomCell made(random);
    const Cell cell = made.cell();
    Checker checker(made.model);
    Kinematics<double> kinematics(made.model);
    for (int trial = 0; trial < 10; ++trial, ++postures) {
      const State<double> state = random_state(random, made.model);
      kinematics.place(state);
      checker.search(cell, 0, {state.q, state.base});
      const Nearest nearest = checker.nearest(0).value();  // NOLINT(bugprone-unchecked-optional-access)
      Gap least{kUnlimited, kUnlimited};
      for (const PartPair& pair : every_pair(cell)) {
        find_nearer(pair.a->form->root, inverse(world_pose(*pair.b, kinematics)) * world_pose(*pair.a, kinematics),
                    pair.b->form->root, least);
      }
      collisions += nearest.distance == 0 ? 1 : 0;
      CHECK((nearest.distance == 0) == checker.first_touch(0).has_value());
      CHECK(std::abs(nearest.distance - least.at_most) < 1e-6);
      CHECK(std::abs(norm(nearest.point_a - nearest.point_b) - nearest.distance) < 1e-6);
      CHECK(distance_to(made.solids.at(nearest.a->name),
                        inverse(world_pose(*nearest.a, kinematics)) * nearest.point_a) < 1e-6);
      CHECK(distance_to(made.solids.at(nearest.b->name),
                        inverse(world_pose(*nearest.b, kinematics)) * nearest.point_b) < 1e-6);
    }
  }
  CHECK(collisions > postures / 20);
  CHECK(collisions < postures * 3 / 4);
}

TEST_CASE("moving robot and scene together changes nothing") {
  Random random(4);
  for (int robot = 0; robot < 30; ++robot) {
    RandomCell made(random);
    const Cell here = made.cell();
    const Pose shift = random_pose(random, 100);
    for (Obstacle& obstacle : made.obstacles) obstacle.solid.pose = shift * obstacle.solid.pose;
    const Cell there = made.cell();
    Checker one(made.model), other(made.model);
    for (int trial = 0; trial < 10; ++trial) {
      const State<double> state = random_state(random, made.model);
      one.search(here, 0, {state.q, state.base});
      other.search(there, 0, {state.q, shift * state.base});
      CHECK(one.all_touches(0).size() == other.all_touches(0).size());
      CHECK(std::abs(one.nearest(0).value_or(Nearest{{}, -1}).distance -
                     other.nearest(0).value_or(Nearest{{}, 1}).distance) < 1e-6);
    }
  }
}

TEST_CASE("no point moves faster, or bows further, than its pace allows") {
  Random random(5);
  for (int robot = 0; robot < 100; ++robot) {
    const RandomCell made(random);
    const Cell cell = made.cell();
    const State<double> from = random_state(random, made.model), to = random_state(random, made.model);
    const PostureView start{from.q, from.base}, end{to.q, to.base};
    const Move move(made.model, start, end);
    Kinematics<double> kinematics(made.model);
    for (const RobotParts::Group& group : cell.robot().groups) {
      const int seen_from = static_cast<int>(random.next() % (made.model.bodies.size() + 1)) - 1;
      const Ball& ball = cell.robot().parts[group.first].balls[0];
      const Vec3 point = ball.centre + ball.radius * normalized(random_vector(random));
      const auto place_at = [&](double time) {
        std::vector<double> q(made.model.size());
        for (int j = 0; j < made.model.size(); ++j) q[j] = move.position(j, time);
        kinematics.place(move.base(time), q.data());
        const Vec3 in_world = kinematics.X_WB[group.body] * point;
        return seen_from == kWorld ? in_world : inverse(kinematics.X_WB[seen_from]) * in_world;
      };
      const double time = random.uniform(0, 0.9), step = 0.1;
      const Vec3 before = place_at(time), middle = place_at(time + step / 2), after = place_at(time + step);
      const Pace pace = move.pace(group, seen_from);
      CHECK(norm(after - before) <= pace.speed * step + 1e-12);
      CHECK(norm(middle - 0.5 * (before + after)) <= pace.bow(step) + 1e-12);
    }
  }
}

// Between two samples a pair nears by no more than its pace allows, so the samples bound the sweep from both sides.
TEST_CASE("a sweep finds all that dense sampling does, and nothing that stays clear") {
  constexpr int kSamples = 400;
  Random random(6);
  int only_between_the_ends = 0;
  for (int robot = 0; robot < 40; ++robot) {
    const RandomCell made(random);
    const Cell cell = made.cell();
    const State<double> from = random_state(random, made.model), to = random_state(random, made.model);
    const PostureView start{from.q, from.base}, end{to.q, robot % 2 == 0 ? from.base : to.base};
    const Move move(made.model, start, end);
    const double margin = robot % 3 == 0 ? 0.02 : 0;
    double fastest = 0;
    for (const RobotParts::Group& group : cell.robot().groups)
      fastest = std::max(fastest, move.pace(group, kWorld).speed);

    Sweeper sweeper(made.model);
    const std::vector<PartPair> swept = sweeper.all_touches(cell, move, {margin});
    CHECK(sweeper.first_touch(cell, move, {margin}).has_value() == !swept.empty());
    std::vector<PartPair> unexplained = swept, only_between = swept;
    Checker checker(made.model);
    std::vector<double> q(made.model.size());
    for (int sample = 0; sample <= kSamples; ++sample) {
      const double time = static_cast<double>(sample) / kSamples;
      for (int j = 0; j < made.model.size(); ++j) q[j] = move.position(j, time);
      checker.search(cell, margin, {q, move.base(time)});
      for (const PartPair& pair : checker.all_touches(0)) {
        REQUIRE(std::ranges::count(swept, pair) == 1);
        if (sample % kSamples == 0) std::erase(only_between, pair);
      }
      checker.search(cell, margin + fastest / kSamples, {q, move.base(time)});
      for (const PartPair& pair : checker.all_touches(0)) std::erase(unexplained, pair);
    }
    CHECK(unexplained.empty());
    only_between_the_ends += static_cast<int>(only_between.size());
  }
  CHECK(only_between_the_ends > 20);
}

}  // namespace rkit::test
