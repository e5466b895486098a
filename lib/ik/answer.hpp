// What inverse kinematics is asked, and what it answers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ik/chain.hpp"

namespace rkit {

struct IkSettings {
  enum class Method : std::uint8_t { best, analytic, numeric };
  Method method = Method::best;
  double tolerance = 1e-6;
  double floor = -kUnlimited;
  std::vector<std::string> branch;  ///< Words that the branch's name must have.
  bool closest = false;
  bool position_first = false;  ///< Where the whole pose cannot be met, only the orientation gives way.
  bool names_options = true;    ///< Whether a failure may advise --closest and the other options of rik.

  bool needs_closed_form() const { return method == Method::analytic || !branch.empty(); }
};

struct IkAnswer {
  std::vector<double> q;
  Miss miss;
  double z_min = kUnlimited;
  std::string branch;
  bool analytic = true;
  bool reached = true;
  bool complete = true;  ///< In a list of answers: there are no others, but for whole turns of a joint.
  bool lags = false;     ///< With `position_first`: a faster move would have come nearer the orientation.

  void start_at(std::span<const double> seed) {
    q.assign(seed.begin(), seed.end());
    branch.clear();
    miss = {};
    z_min = kUnlimited;
    analytic = reached = complete = true;
    lags = false;
  }
};

/// A list that keeps its answers' memory when it is cut, so that the next record needs none.
class IkAnswers {
 public:
  /// Appends a fresh answer at q.
  IkAnswer& add(std::span<const double> q) {
    if (size_ == pool_.size()) pool_.emplace_back();
    pool_[size_].start_at(q);
    return pool_[size_++];
  }
  void cut_to(std::size_t most) { size_ = std::min(size_, most); }

  std::size_t size() const { return size_; }
  IkAnswer* begin() { return pool_.data(); }
  IkAnswer* end() { return pool_.data() + size_; }
  IkAnswer& operator[](std::size_t i) { return pool_[i]; }

 private:
  std::vector<IkAnswer> pool_;
  std::size_t size_ = 0;
};

/// Where a search starts, and what it is for.
struct IkStart {
  std::span<const double> seed;      ///< Within the limits.
  std::span<const double> anchor{};  ///< The start of the path that this continues, if it does.
  bool precise = false;              ///< The answer will be differentiated.
  /// On a path, `position_first` bounds its move by the time since the last target, and by the largest move allowed.
  double dt = kUnlimited, max_jump = kUnlimited;
};

}  // namespace rkit
