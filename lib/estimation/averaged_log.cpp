#include "estimation/averaged_log.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {
namespace {

constexpr double kSpan = 0.0999;  // Seconds; just short of a tenth, so that rounded times give equal spans.
constexpr std::size_t kMostStretches = 32;

void join_pairs(std::vector<Equations>& stretches) {
  stretches.resize(kMostStretches);
  for (std::size_t k = 0; k < kMostStretches / 2; ++k) {
    Equations pair = stretches[2 * k];
    pair.add(stretches[2 * k + 1]);
    stretches[k] = pair;
  }
  stretches.resize(kMostStretches / 2);
}

}  // namespace

Equations JointSeries::whole() const {
  Equations sum;
  for (const Equations& stretch : stretches) sum.add(stretch);
  return sum;
}

AveragedLog::AveragedLog(int joints) : joints_(joints) {}

void AveragedLog::add(std::span<const Equations::Row> rows, std::optional<double> t) {
  const bool in_span = t && span_start_ && *t >= *span_start_ && *t < *span_start_ + kSpan;
  if (!in_span) {
    end_span();
    span_start_ = t;
  }
  for (std::size_t j = 0; j < joints_.size(); ++j) {
    Track& joint = joints_[j];
    const double speed = rows[j][Equations::kDamping];
    joint.lowest_speed = in_span ? std::min(joint.lowest_speed, speed) : speed;
    joint.highest_speed = in_span ? std::max(joint.highest_speed, speed) : speed;
    for (int i = 0; i < Equations::kColumns; ++i) joint.sum[i] += rows[j][i];
  }
  ++samples_in_span_;
}

void AveragedLog::end_span() {
  if (samples_in_span_ == 0) return;
  const auto samples = static_cast<double>(samples_in_span_);
  const double weight = std::sqrt(samples);  // White noise then has one size, however many samples a span has.
  for (Track& joint : joints_) {
    const bool moved = joint.lowest_speed > kFaint || joint.highest_speed < -kFaint;
    JointSeries& series = moved ? joint.moving : joint.resting;
    Equations::Row row{}, step{};
    for (int i = 0; i < Equations::kColumns; ++i) {
      const double mean = joint.sum[i] / samples;
      row[i] = weight * mean;
      step[i] = weight * (mean - joint.last_mean[i]);
      joint.last_mean[i] = mean;
    }
    series.stretches.resize(stretch_ + 1);
    series.stretches.back().add(row);
    if (spans_ > 0 && moved == joint.last_moved) series.steps.add(step);
    joint.last_moved = moved;
    joint.sum = {};
  }
  samples_in_span_ = 0;
  span_start_.reset();
  if (++spans_ % spans_per_stretch_ == 0) next_stretch();
}

void AveragedLog::next_stretch() {
  if (++stretch_ < kMostStretches) return;
  for (Track& joint : joints_) {
    join_pairs(joint.moving.stretches);
    join_pairs(joint.resting.stretches);
  }
  stretch_ /= 2;
  spans_per_stretch_ *= 2;
}

}  // namespace rkit
