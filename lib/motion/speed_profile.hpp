// How fast a path is run, and where that puts the motion at each time.
#pragma once

#include <span>
#include <vector>

#include "motion/trajectory.hpp"

namespace rkit {

/// The rate of a path's parameter at one of its values. Between two nodes the acceleration is constant.
struct SpeedNode {
  double s, speed;
};

/// It starts and ends at rest.
using SpeedProfile = std::vector<SpeedNode>;

double duration_of(const SpeedProfile& profile);

/// Reads a profile's squared speed at places that never go back.
class ProfileReader {
 public:
  explicit ProfileReader(const SpeedProfile& profile) : profile_(profile) {}
  double square_at(double s);

 private:
  const SpeedProfile& profile_;
  std::size_t cell_ = 0;
};

/// A profile, averaged over time so that its acceleration has no jumps, and then slowed.
struct PathTiming {
  SpeedProfile profile;
  double window = 0;  ///< The seconds that it is averaged over, if any.
  double slowing = 1;

  double duration() const { return (duration_of(profile) + window) * slowing; }
};

/// Gives a timing's progress at times that never go back.
class Playhead {
 public:
  explicit Playhead(const PathTiming& timing);

  Progress at(double t);
  /// The first and last node of the cells that the last answer was averaged over.
  std::size_t first_node() const { return tail_.cell; }
  std::size_t last_node() const { return head_.cell + 1; }

 private:
  struct Cursor {
    std::size_t cell = 0;
    double start = 0, span = 0;  // That cell's, in time.
  };

  double span_of(std::size_t cell) const;
  void move_on(Cursor& cursor) const;
  Progress advance(Cursor& cursor, double t) const;
  double area_between(double from, double to, double base) const;

  const PathTiming& timing_;
  const SpeedProfile& nodes_;
  Cursor head_, tail_;
};

}  // namespace rkit
