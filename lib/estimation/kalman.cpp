#include "estimation/kalman.hpp"

#include <cmath>

#include "dynamics/linearize.hpp"
#include "math/matrix.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

constexpr double kUnknownSpeed = 10;  // The deviation of dq at the start: beyond what joints do.
constexpr double kLongestStep = 0.005;
constexpr int kMostSteps = 1'000'000;

// The matrices are small, so the plain product is as quick as the blocked one, and far quicker to compile.
Matrix times(const Matrix& a, const Matrix& b) { return a.lazyProduct(b); }
Matrix times_transposed(const Matrix& a, const Matrix& b) { return times(a, b.transpose()); }

Matrix scale_columns(Matrix matrix, const Vector& scales) {
  for (int j = 0; j < scales.size(); ++j) matrix.col(j) *= scales[j];
  return matrix;
}

}  // namespace

class KalmanFilter::Estimate {
 public:
  Estimate(const Model& model, bool friction, const Noise& noise);

  void start(std::span<const double> measured);
  std::optional<Failure> predict(const Input& input, double interval);
  void correct(std::span<const double> measured);

  std::span<const double> mean() const { return entries(x_); }
  std::span<const double> deviations() {
    deviations_ = P_.diagonal().cwiseMax(0).cwiseSqrt();
    return entries(deviations_);
  }
  std::optional<int> surprising_joint() const;

 private:
  // The mean and deviation of Coulomb friction over a step.
  struct Coulomb {
    Vector mean, deviation;
  };

  // Fading averages of a joint's innovations, each in its own deviations. If the noise is as stated, those are white
  // with a variance of 1, and chance does not take these past their bounds, which are 9 and 14 deviations off.
  struct Innovations {
    double mean = 0, square = 1;

    void add(double innovation) {
      mean += (innovation - mean) / 20;
      square += (innovation * innovation - square) / 50;
    }
    bool are_surprising() const { return std::abs(mean) > 1.5 || square > 3; }
  };

  bool lost_track() const;
  void expect_friction(Coulomb& coulomb) const;
  void load(const Input& input, const Vector& x, State<double>& state, Vector& tau);
  Vector rate(const Input& input, const Vector& x);
  std::optional<Failure> linearize(const Input& input, Matrix& A, Matrix& B);
  double longest_step(const Matrix& A) const;
  void move_mean(const Input& input, double h);
  void move_covariance(const Matrix& A, const Matrix& B, double h);

  const Model& model_;
  int n_;
  Vector q_noise_, tau_noise_, damping_, friction_;
  bool knows_speed_ = false;
  Vector x_;
  Matrix P_;
  Matrix G_;  // What one deviation of each held torque has done to the state so far.
  Coulomb coulomb_;
  std::vector<Innovations> innovations_;
  // Memory that the steps reuse.
  Vector tau_, deviations_;
  Matrix A_, B_;
  State<double> state_;
  Kinematics<double> kinematics_;
  ForwardDynamics<double> forward_;
  Linearization linear_;
};

KalmanFilter::Estimate::Estimate(const Model& model, bool friction, const Noise& noise)
    : model_(model),
      n_(model.size()),
      q_noise_(as_vector(noise.q)),
      tau_noise_(as_vector(noise.tau)),
      damping_(n_),
      friction_(n_),
      coulomb_{.mean = Vector(n_), .deviation = Vector(n_)},
      state_(model),
      kinematics_(model),
      forward_(model),
      linear_(model, false) {
  for (int j = 0; j < n_; ++j) {
    damping_[j] = friction ? model.joints[j].damping : 0;
    friction_[j] = friction ? model.joints[j].friction : 0;
  }
}

void KalmanFilter::Estimate::start(std::span<const double> measured) {
  knows_speed_ = false;
  innovations_.assign(n_, {});
  x_.setZero(2L * n_);
  P_.setZero(2L * n_, 2L * n_);
  for (int j = 0; j < n_; ++j) {
    x_[j] = measured[j];
    P_(j, j) = q_noise_[j] * q_noise_[j];
    P_(n_ + j, n_ + j) = kUnknownSpeed * kUnknownSpeed;
  }
}

// Coulomb friction has no slope to linearise. It enters by the mean and variance of sign(dq) under the estimate, so
// near rest, where its direction is unknown, it counts as noise.
void KalmanFilter::Estimate::expect_friction(Coulomb& coulomb) const {
  for (int j = 0; j < n_; ++j) {
    const double sign = std::erf(x_[n_ + j] / std::sqrt(2 * std::max(P_(n_ + j, n_ + j), 1e-300)));
    coulomb.mean[j] = friction_[j] * sign;
    coulomb.deviation[j] = friction_[j] * std::sqrt(1 - sign * sign);
  }
}

// Gives the state that x stands for, and all that acts on the joints there.
void KalmanFilter::Estimate::load(const Input& input, const Vector& x, State<double>& state, Vector& tau) {
  tau = as_vector(input.tau);
  state.base = input.base;
  for (int j = 0; j < n_; ++j) {
    state.q[j] = x[j];
    state.v[j] = x[n_ + j];
    tau[j] -= damping_[j] * x[n_ + j] + coulomb_.mean[j];
  }
  if (!input.wrenches.empty()) kinematics_.place(state);
  for (const auto& [frame, wrench] : input.wrenches) kinematics_.add_load(*frame, wrench, tau.data());
}

Vector KalmanFilter::Estimate::rate(const Input& input, const Vector& x) {
  load(input, x, state_, tau_);
  Vector dx(2 * n_);
  std::copy(state_.v.begin(), state_.v.end(), dx.data());
  forward_(input.masses, state_, tau_.data(), dx.data() + n_);
  return dx;
}

// The slopes of the rate. A includes what the state does to the torques by way of damping and the wrenches' levers.
std::optional<Failure> KalmanFilter::Estimate::linearize(const Input& input, Matrix& A, Matrix& B) {
  constexpr double kNudge = 0x1p-17;
  Matrix slopes = Matrix::Zero(n_, 2L * n_);
  for (int j = 0; j < n_; ++j) {
    slopes(j, n_ + j) = -damping_[j];
    if (input.wrenches.empty()) continue;
    for (const double nudge : {kNudge, -kNudge}) {
      Vector moved = x_;
      moved[j] += nudge;
      load(input, moved, state_, tau_);
      for (int i = 0; i < n_; ++i) slopes(i, j) += tau_[i] / (2 * nudge);
    }
  }
  load(input, x_, state_, tau_);
  if (auto why = linear_(input.masses, state_, entries(tau_))) return why;
  B = as_matrix(linear_.B);
  A = as_matrix(linear_.A) + times(B, slopes);
  return std::nullopt;
}

// Row sums bound the fastest mode, which a light, damped link makes very fast.
double KalmanFilter::Estimate::longest_step(const Matrix& A) const {
  double stiffness = 0, drag = 0;
  for (int i = n_; i < 2 * n_; ++i) {
    stiffness = std::max(stiffness, A.row(i).head(n_).lpNorm<1>());
    drag = std::max(drag, A.row(i).tail(n_).lpNorm<1>());
  }
  return std::min(kLongestStep, 1 / (std::sqrt(stiffness) + drag));
}

// Runge-Kutta of the fourth order.
void KalmanFilter::Estimate::move_mean(const Input& input, double h) {
  const Vector k1 = rate(input, x_);
  const Vector k2 = rate(input, x_ + h / 2 * k1);
  const Vector k3 = rate(input, x_ + h / 2 * k2);
  const Vector k4 = rate(input, x_ + h * k3);
  x_ += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
}

// The integral S of exp(A·t) over the step gives both the transition I + A·S and a held input's effect S·B.
void KalmanFilter::Estimate::move_covariance(const Matrix& A, const Matrix& B, double h) {
  const Matrix I = Matrix::Identity(2L * n_, 2L * n_);
  Matrix S = I + h / 4 * A;
  for (const int order : {3, 2}) S = I + h / order * times(A, S);
  S *= h;
  const Matrix F = I + times(A, S), SB = times(S, B);
  const Matrix rubbing = scale_columns(SB, coulomb_.deviation);
  P_ = times_transposed(times(F, P_), F) + times_transposed(rubbing, rubbing);
  G_ = times(F, G_) + scale_columns(SB, tau_noise_);
}

std::optional<Failure> KalmanFilter::Estimate::predict(const Input& input, double interval) {
  const Failure diverged{Code::diverged, "the estimate diverged; check tau, the model and the spacing of t"};
  G_.setZero(2L * n_, n_);
  for (int taken = 0; interval > 0; ++taken) {
    expect_friction(coulomb_);
    if (auto why = linearize(input, A_, B_)) return why;
    const double steps = std::max(std::ceil(interval / longest_step(A_) - 1e-9), 1.0);
    if (taken + steps > kMostSteps) return diverged;
    move_mean(input, interval / steps);
    move_covariance(A_, B_, interval / steps);
    if (!std::isfinite(x_.sum() + P_.sum())) return diverged;
    interval -= interval / steps;
  }
  P_ += times_transposed(G_, G_);
  return std::nullopt;
}

// A linearisation says nothing a radian away. The first prediction is vague by design, and has more room.
bool KalmanFilter::Estimate::lost_track() const {
  for (int j = 0; j < n_; ++j) {
    const double room = (knows_speed_ ? 1 : 100) * std::max(1.0, 10 * q_noise_[j]);
    if (P_(j, j) > room * room) return true;
  }
  return false;
}

// The encoders' errors are independent, so they are taken one at a time, and nothing is inverted.
void KalmanFilter::Estimate::correct(std::span<const double> measured) {
  if (lost_track()) return start(measured);
  knows_speed_ = true;
  // An encoder that wraps round has not jumped.
  for (int j = 0; j < n_; ++j) {
    if (model_.joints[j].periodic) x_[j] += kTurn * std::round((measured[j] - x_[j]) / kTurn);
  }
  for (int j = 0; j < n_; ++j) {
    const double r = q_noise_[j] * q_noise_[j];
    const Vector row = P_.row(j), gain = row / (row[j] + r);
    innovations_[j].add((measured[j] - x_[j]) / std::sqrt(row[j] + r));
    x_ += (measured[j] - x_[j]) * gain;
    // Joseph's form, (I − K·H)·P·(I − K·H)ᵀ + K·r·Kᵀ, which rounding in K cannot make indefinite.
    for (int a = 0; a < 2 * n_; ++a) {
      const double left = P_(a, j) - gain[a] * row[j];
      for (int b = 0; b < 2 * n_; ++b) P_(a, b) = (P_(a, b) - gain[a] * row[b]) + (r * gain[a] - left) * gain[b];
    }
  }
  P_ = (P_ + Matrix(P_.transpose())) / 2;
}

std::optional<int> KalmanFilter::Estimate::surprising_joint() const {
  for (int j = 0; j < n_; ++j) {
    if (innovations_[j].are_surprising()) return j;
  }
  return std::nullopt;
}

KalmanFilter::KalmanFilter(const Model& model, bool friction, const Noise& noise)
    : estimate_(std::make_unique<Estimate>(model, friction, noise)) {}
KalmanFilter::~KalmanFilter() = default;

void KalmanFilter::start(std::span<const double> measured) { estimate_->start(measured); }
std::optional<Failure> KalmanFilter::predict(const Input& input, double interval) {
  return estimate_->predict(input, interval);
}
void KalmanFilter::correct(std::span<const double> measured) { estimate_->correct(measured); }
std::span<const double> KalmanFilter::mean() const { return estimate_->mean(); }
std::span<const double> KalmanFilter::deviations() { return estimate_->deviations(); }
std::optional<int> KalmanFilter::surprising_joint() const { return estimate_->surprising_joint(); }

}  // namespace rkit
