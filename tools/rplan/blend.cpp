#include "blend.hpp"

#include "motion/corner.hpp"

namespace rkit {
namespace {

// Proves a curve free by its chords, each with as much more room as the curve can stray from it.
class CornerProof {
 public:
  CornerProof(FreeSpace& space, const RoundedCorner& rounded) : space_(space), rounded_(rounded) {}

  // A quintic's second derivative is a cubic, so it lies within the four control points of that cubic.
  bool holds() {
    const double length = 2 * rounded_.trim;
    std::array<Jet, 4> jets;
    for (int i = 0; i < 4; ++i) jets[i] = rounded_.curve.jet_at(length * i / 3);
    for (std::size_t j = 0; j < jets[0].size(); ++j) {
      const double a = jets[0].second[j], b = jets[1].second[j], c = jets[2].second[j], d = jets[3].second[j];
      const double second_point = (-5 * a + 18 * b - 9 * c + 2 * d) / 6,
                   third_point = (2 * a - 9 * b + 18 * c - 5 * d) / 6;
      bends_.push_back(std::max({std::abs(a), std::abs(second_point), std::abs(third_point), std::abs(d)}));
    }
    return is_free(0, length);
  }

 private:
  bool is_free(double from, double to) {
    const Joints start = rounded_.curve.jet_at(from).value, end = rounded_.curve.jet_at(to).value;
    const double stray = std::max(stray_at(start, to - from), stray_at(end, to - from)), room = space_.room() / 2;
    if (space_.clears(start, end, room + stray)) return true;
    const double middle = (from + to) / 2;
    if (stray < room / 2 || space_.touch_at(rounded_.curve.jet_at(middle).value)) return false;
    return is_free(from, middle) && is_free(middle, to);
  }

  // How far a link can be from where a chord of that length would have it.
  double stray_at(const Joints& q, double length) const {
    Joints low = q, high = q;
    for (std::size_t j = 0; j < q.size(); ++j) {
      low[j] -= bends_[j] * length * length / 8;
      high[j] += bends_[j] * length * length / 8;
    }
    return space_.greatest_travel(low, high) / 2;
  }

  FreeSpace& space_;
  const RoundedCorner& rounded_;
  std::vector<double> bends_;  // For each joint, a bound on its second derivative.
};

}  // namespace

double largest_blend(FreeSpace& space, const Joints& before, const Joints& corner, const Joints& after, double most) {
  constexpr int kHalvings = 10;
  if (before == corner || corner == after) return 0;
  const StraightCurve in(before, corner), out(corner, after);
  const auto is_free = [&](double blend) {
    const std::optional<RoundedCorner> rounded = round_corner({&in, 0, in.length()}, {&out, 0, out.length()}, blend);
    return rounded && CornerProof(space, *rounded).holds();
  };
  double free = 0, blocked = std::min({most, in.length() / 2, out.length() / 2});
  if (is_free(blocked)) return blocked;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (free + blocked) / 2;
    if (is_free(middle)) {
      free = middle;
    } else {
      blocked = middle;
    }
  }
  return free;
}

}  // namespace rkit
