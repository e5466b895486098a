#include "shorten.hpp"

#include "motion/curve.hpp"

namespace rkit {
namespace {

constexpr int kRounds = 3, kCutsInRound = 10, kSlidesInRound = 10;
// A change that saves less than this share of the length is not worth a sweep, or another corner.
constexpr double kLeastGain = 0.003;

// A posture on the move that starts at the corner `after`.
struct Spot {
  std::size_t after;
  Joints q;
};

class Shortener {
 public:
  Shortener(FreeSpace& space, Random& random, Path& path) : space_(space), random_(random), path_(path) {}

  void run() {
    drop_corners();
    for (int round = 0; round < kRounds && path_.size() > 2; ++round) {
      for (int cut = 0; cut < kCutsInRound; ++cut) try_shortcut();
      for (int slide = 0; slide < kSlidesInRound; ++slide) try_to_straighten_a_joint();
      drop_corners();
    }
    for (std::size_t joint = 0; joint < path_[0].size(); ++joint) straighten(joint, 0, path_.size() - 1, 0);
    drop_corners();
  }

 private:
  // From each corner that is kept, go straight to the last one that can be reached.
  void drop_corners() {
    for (std::size_t from = 0; from + 2 < path_.size(); ++from) {
      for (std::size_t to = path_.size() - 1; to > from + 1; --to) {
        if (!is_roomy(path_[from], path_[to])) continue;
        path_.erase(path_.begin() + from + 1, path_.begin() + to);
        break;
      }
    }
  }

  // Each round asks again about many moves that were blocked before.
  bool is_roomy(const Joints& from, const Joints& to) {
    for (const auto& [start, end] : blocked_) {
      if (start == from && end == to) return false;
    }
    if (space_.is_roomy(from, to)) return true;
    blocked_.emplace_back(from, to);
    return false;
  }

  Spot spot_at(double distance) const {
    for (std::size_t i = 0;; ++i) {
      const double move = distance_between(path_[i], path_[i + 1]);
      if (distance < move) return {i, between(path_[i], path_[i + 1], distance / move)};
      if (i + 2 == path_.size()) return {i, path_.back()};
      distance -= move;
    }
  }

  void try_shortcut() {
    const double length = length_of(path_);
    const double one = random_.uniform(0, length), other = random_.uniform(0, length);
    const Spot from = spot_at(std::min(one, other)), to = spot_at(std::max(one, other));
    const double gain = std::abs(one - other) - distance_between(from.q, to.q);
    if (from.after == to.after || gain < kLeastGain * length || !space_.is_roomy(from.q, to.q)) return;
    const auto rest = path_.erase(path_.begin() + from.after + 1, path_.begin() + to.after + 1);
    path_.insert(rest, {from.q, to.q});
  }

  // Often one joint must go round an obstacle, while another only wanders.
  void try_to_straighten_a_joint() {
    if (path_.size() < 3) return;
    const std::size_t first = random_.next() % (path_.size() - 2);
    const std::size_t last = first + 2 + random_.next() % (path_.size() - first - 2);
    straighten(random_.next() % path_[0].size(), first, last, kLeastGain * length_of(path_));
  }

  // Makes one joint change evenly between two corners, if that is free and gains more than `least_gain`.
  void straighten(std::size_t joint, std::size_t first, std::size_t last, double least_gain) {
    Path stretch(path_.begin() + first, path_.begin() + last + 1);
    const double length = length_of(stretch);
    double along = 0;
    for (std::size_t i = 1; i + 1 < stretch.size(); ++i) {
      along += distance_between(path_[first + i - 1], path_[first + i]);
      stretch[i][joint] = std::lerp(stretch.front()[joint], stretch.back()[joint], along / length);
    }
    if (!(length - length_of(stretch) > least_gain)) return;
    for (std::size_t i = 1; i < stretch.size(); ++i) {
      if (!is_roomy(stretch[i - 1], stretch[i])) return;
    }
    std::ranges::move(stretch, path_.begin() + first);
  }

  FreeSpace& space_;
  Random& random_;
  Path& path_;
  std::vector<std::pair<Joints, Joints>> blocked_;
};

}  // namespace

void shorten(FreeSpace& space, Random& random, Path& path) { Shortener(space, random, path).run(); }

}  // namespace rkit
