// A robot's parts, grouped by body, and the pairs of them that are checked.
#pragma once

#include "geometry/pair_rules.hpp"
#include "geometry/part.hpp"

namespace rkit {

struct RobotPart : BodyPart {
  int link = 0;  ///< A frame.
  bool is_carried = false;
  ContactFilter filter{};
  Ball ball{};                ///< Around all of it, in its body.
  std::vector<Ball> balls{};  ///< The form's, in its body.
  int first_ball = 0;         ///< The place of those among all the robot's.
};

struct RobotParts {
  /// The parts that move as one body.
  struct Group {
    int body = 0;
    int first = 0, end = 0;  ///< Its parts.
    Ball ball{};             ///< Around them all, in the body.
    bool is_fixed = false;   ///< To the world. The base's links beyond a locked joint are a group apart.
    double reach = 0;        ///< How far they are at most from the body's origin,
    double off_axis = 0;     ///< and from its joint's axis.
  };

  struct GroupPair {
    int a = 0, b = 0;  ///< The first is the later in the tree.
    std::vector<std::pair<int, int>> parts{};
  };

  /// `parts` need only their BodyPart, link and filter, and whether they are carried.
  RobotParts(std::vector<RobotPart> all_parts, const PairRules& rules);

  std::vector<RobotPart> parts;
  std::vector<Group> groups;
  std::vector<GroupPair> pairs;
  int ball_count = 0;

 private:
  Group group_of(int first, int end) const;
  void pair_groups(int a, int b, const PairRules& rules);
};

}  // namespace rkit
