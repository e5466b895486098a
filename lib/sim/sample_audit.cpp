#include "sim/sample_audit.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {

void SampleAudit::reset() {
  std::fill(sums_.begin(), sums_.end(), Sums{});
  has_samples_ = false;
  count_ = 0;
}

void SampleAudit::skip(std::span<const double> samples) {
  for (std::size_t j = 0; j < sums_.size(); ++j) sums_[j].last_sample = samples[j];
  has_samples_ = true;
}

void SampleAudit::add(std::span<const double> samples, std::span<const double> means) {
  if (!has_samples_) return skip(samples);
  ++count_;
  for (std::size_t j = 0; j < sums_.size(); ++j) {
    Sums& sums = sums_[j];
    const double first = sums.last_sample, last = samples[j], mean = means[j];
    const double error = std::min(std::max(mean, std::min(first, last)), std::max(first, last)) - mean;
    sums.last_sample = last;
    sums.samples += (first * first + last * last) / 2;
    sums.means += mean * mean;
    sums.errors += error * error;
    sums.largest_error = std::max(sums.largest_error, error * error);
    if (!noisy_) continue;
    // Neighbouring intervals share a sample, and so its noise.
    const double product = error * sums.error_before;
    sums.products += product;
    sums.squared_products += product * product;
    sums.error_before = sums.last_error;
    sums.last_error = error;
  }
}

bool SampleAudit::is_series() const {
  constexpr long kFewestIntervals = 4;
  return count_ >= kFewestIntervals;
}

std::optional<SampleAudit::Misstatement> SampleAudit::worst() const {
  constexpr double kShareOfOwn = 0.1, kShareOfLargest = 0.01, kDeviations = 4;
  if (!is_series()) return std::nullopt;
  const auto rms = [&](double squares) { return std::sqrt(squares / static_cast<double>(count_)); };
  const auto size_of = [&](const Sums& sums) { return rms(std::max(sums.samples, sums.means)); };
  double least = floor_;
  for (const Sums& sums : sums_) least = std::max(least, kShareOfLargest * size_of(sums));
  std::optional<Misstatement> found;
  for (std::size_t j = 0; j < sums_.size(); ++j) {
    const Sums& sums = sums_[j];
    // One event, such as a joint's hitting its stop, says nothing of the rest of the run.
    const double error = rms(std::max(0.0, sums.errors - sums.largest_error));
    const bool is_noise = noisy_ && sums.products <= kDeviations * std::sqrt(sums.squared_products);
    if (is_noise || error <= std::max(least, kShareOfOwn * size_of(sums))) continue;
    least = error;
    found = {.joint = j, .error = rms(sums.errors)};
  }
  return found;
}

}  // namespace rkit
