#include "signal/outlier.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {
namespace {

constexpr std::size_t kFewestSamples = 4, kNeighbourhood = 5;
constexpr int kRemembered = 64, kEnoughToKnowNoise = 8;
// How many times further off an outlier is than recent samples, and than its neighbours.
constexpr double kOverUsual = 10, kOverNeighbours = 4, kOverNeighboursAtFirst = 50;

// The line through the two samples next to the one that is judged: one on each side, except at an end.
class Chord {
 public:
  explicit Chord(const Neighbourhood& samples)
      : samples_(samples), width_(samples.values.size() / samples.times.size()) {
    const std::size_t middle = std::clamp<std::size_t>(samples.at, 1, samples.times.size() - 2);
    from_ = samples.at < middle ? middle : middle - 1;
    to_ = samples.at > middle ? middle : middle + 1;
    per_second_ = 1 / (samples.times[to_] - samples.times[from_]);
  }

  double distance(std::size_t sample, std::size_t channel) const {
    const auto value = [&](std::size_t k) { return samples_.values[k * width_ + channel]; };
    const double share = (samples_.times[sample] - samples_.times[from_]) * per_second_;
    return std::abs(value(sample) - value(from_) - share * (value(to_) - value(from_)));
  }

  // The times from the judged sample to the chord's ends, the shorter first.
  std::pair<double, double> gaps() const {
    const double t = samples_.times[samples_.at];
    return std::minmax({std::abs(t - samples_.times[from_]), std::abs(t - samples_.times[to_])});
  }

 private:
  const Neighbourhood& samples_;
  std::size_t width_, from_, to_;
  double per_second_;
};

}  // namespace

std::optional<Outlier> OutlierFinder::check(const Neighbourhood& samples) {
  if (samples.times.size() < kFewestSamples) return std::nullopt;
  const Chord chord(samples);
  const double weight = 1.0 / (seen_ + 1);
  std::optional<Outlier> worst;
  for (std::size_t channel = 0; channel < limits_.size(); ++channel) {
    const double distance = chord.distance(samples.at, channel);
    const double least = worst ? worst->distance : 0;
    if (distance > std::max(least, limits_[channel].least) && stands_alone(samples, channel, distance))
      worst = Outlier{.channel = channel, .distance = distance};
    // The sample before an outlier is half as far off its own chord, so the mean follows one sample behind.
    usual_[channel] += weight * (last_[channel] - usual_[channel]);
    last_[channel] = distance;
  }
  seen_ = std::min(seen_ + 1, kRemembered);
  return worst;
}

bool OutlierFinder::stands_alone(const Neighbourhood& samples, std::size_t channel, double distance) const {
  const Chord chord(samples);
  const auto [shorter, longer] = chord.gaps();
  const Limits& limits = limits_[channel];
  if (distance <= std::min(limits.slope * shorter, limits.curvature * shorter * longer / 2)) return false;

  const std::size_t count = std::min(kNeighbourhood, samples.times.size());
  const std::size_t first = std::min(samples.at - std::min(samples.at, count / 2), samples.times.size() - count);
  double others = 0;
  for (std::size_t k = first; k < first + count; ++k) {
    if (k != samples.at) others = std::max(others, chord.distance(k, channel));
  }
  if (seen_ < kEnoughToKnowNoise) return distance > kOverNeighboursAtFirst * others;
  return distance > kOverNeighbours * others && distance > kOverUsual * usual_[channel];
}

}  // namespace rkit
