#include "estimation/identify.hpp"

#include <cmath>

#include "estimation/column_basis.hpp"
#include "math/svd.hpp"

namespace rkit {
namespace {

constexpr int kRows = Regression::kColumns;  // Each joint's share of the stacked triangles.
constexpr double kRounding = 1e-9;           // Of the longest column.
constexpr double kSignificant = 3;           // Standard deviations.
// A speed or a lever with a smaller RMS, in SI units, is faint; so is an acceleration ten times that.
constexpr double kFaint = 0.01;

struct Parameter {
  std::string name;
  Vector column;
  double faint = 0;  // The length up to which its column may be mere jitter.
  bool free = true, shown = true;
  double value = 0;
  Vector dual{};  // Valid while it is free.

  // The length of the part of its column that no other free one has.
  double excitation() const { return 1 / dual.norm(); }
};

// The nearest symmetric matrix with no negative eigenvalue (Higham 1988).
Mat3 positive_part(const Mat3& matrix) {
  const auto& [x, y, z] = matrix;
  Svd svd;
  svd.compute(std::array{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}, 3);
  Mat3 sum = matrix;
  for (int k = 0; k < 3; ++k) sum = sum + svd.sigma()[k] * outer(to_vec3(svd.right(k)), to_vec3(svd.right(k)));
  return 0.5 * sum;
}

class Fit {
 public:
  Fit(const Model& model, const Regression& regression)
      : joints_(model.size()), samples_(regression.samples()), regression_(regression) {
    const double faint = kFaint * std::sqrt(samples_);
    static constexpr std::array kNames{"mass", "com_x", "com_y", "com_z", "inertia"};
    for (int k = 0; k < kPayloadParameters; ++k)
      parameters_.push_back({kNames[std::min(k, kInertias)], column(k), k == kMass ? faint : 10 * faint});
    for (int j = 0; j < joints_; ++j)
      parameters_.push_back({"damping." + model.joints[j].name, column(Regression::kDamping, j), faint});
    for (int j = 0; j < joints_; ++j) {
      const bool still = damping(j).column.norm() < faint;
      parameters_.push_back(
          {"friction." + model.joints[j].name, column(Regression::kFriction, j), still ? kUnlimited : faint});
    }
    for (Parameter& parameter : parameters_) preferred_.push_back(&parameter);
    // One pose needs only two moments. The two that gravity pulls on most give the nearest centre.
    std::stable_sort(preferred_.begin() + kMoments, preferred_.begin() + kInertias,
                     [](const Parameter* a, const Parameter* b) { return a->column.norm() > b->column.norm(); });
    torques_ = column(Regression::kTorque);
    for (const Parameter& parameter : parameters_) least_ = std::max(least_, kRounding * parameter.column.norm());
  }

  Identified run() {
    Identified result;
    solve();
    for (const Parameter& parameter : parameters_) {
      if (!parameter.free) hide_those_like(parameter, 100 * least_);
    }
    drop_faint();
    weigh(result);
    keep_positive();
    result.payload = settle_payload();
    for (int j = 0; j < joints_; ++j) {
      result.damping.push_back(damping(j).value);
      result.friction.push_back(friction(j).value);
    }
    result.rms = residual().norm() / std::sqrt(samples_ * joints_);
    std::vector<std::string>& names = result.unidentifiable;
    for (const Parameter& parameter : parameters_) {
      if (!parameter.shown && (names.empty() || names.back() != parameter.name)) names.push_back(parameter.name);
    }
    return result;
  }

 private:
  // One column of all the joints' triangles, or of one joint's.
  Vector column(int index, int only = -1) const {
    Vector stacked = Vector::Zero(static_cast<long>(joints_) * kRows);
    for (int i = 0; i < stacked.size(); ++i) {
      if (only < 0 || i / kRows == only) stacked[i] = regression_.triangles()[i / kRows][i % kRows][index];
    }
    return stacked;
  }

  Parameter& damping(int joint) { return parameters_[kPayloadParameters + joint]; }
  Parameter& friction(int joint) { return parameters_[kPayloadParameters + joints_ + joint]; }

  Vector residual() const {
    Vector rest = torques_;
    for (const Parameter& parameter : parameters_) rest -= parameter.value * parameter.column;
    return rest;
  }

  // Fits the free parameters, after fixing at zero any that those before it can stand for.
  void solve() {
    ColumnBasis basis;
    for (Parameter* parameter : preferred_) {
      if (parameter->free && !basis.add(parameter->column, least_)) parameter->free = parameter->shown = false;
      parameter->value = 0;
    }
    std::size_t taken = 0;
    for (Parameter* parameter : preferred_) {
      if (parameter->free) parameter->dual = basis.dual(taken++);
    }
    spare_ = samples_ * joints_ - static_cast<double>(taken);
    refine();
    refine();
  }

  void refine() {
    const Vector rest = residual();
    for (Parameter& parameter : parameters_) parameter.value += parameter.free ? parameter.dual.dot(rest) : 0;
  }

  // Each joint has its own noise, since a shoulder's is far above a wrist's.
  double deviation(const Parameter& parameter) const {
    const Vector rest = residual();
    double variance = 0;
    for (long j = 0; j < joints_; ++j)
      variance += rest.segment(j * kRows, kRows).squaredNorm() * parameter.dual.segment(j * kRows, kRows).squaredNorm();
    return std::sqrt(variance * joints_ / std::max(spare_, 1.0));
  }

  // The size up to which noise or rounding could explain a value.
  double doubt(const Parameter& parameter) const {
    return kSignificant * deviation(parameter) + kRounding * (least_ + torques_.norm()) / parameter.excitation();
  }

  // A free parameter that has taken over the work of a dropped one is not known either.
  void hide_those_like(const Parameter& dropped, double least) {
    for (Parameter& other : parameters_) {
      if (other.free && std::abs(other.dual.dot(dropped.column)) * other.excitation() > least) other.shown = false;
    }
  }

  // Dividing noise by a faint excitation would give wild values.
  void drop_faint() {
    for (std::size_t k = preferred_.size(); k-- > 0;) {
      Parameter* last = preferred_[k];
      if (!last->free || last->excitation() > last->faint || std::abs(last->value) > doubt(*last)) continue;
      last->free = last->shown = false;
      solve();
      hide_those_like(*last, last->faint);
    }
  }

  // A payload that cannot be told from none has no centre and no inertia.
  void weigh(Identified& result) {
    const Parameter& mass = parameters_[kMass];
    result.mass_std = mass.shown && spare_ > 0 ? deviation(mass) : kUnlimited;
    if (mass.free && mass.value > doubt(mass)) return;
    if (mass.shown && mass.value < -std::max(doubt(mass), 1e-9)) result.missing_mass = -mass.value;
    for (int k = kMoments; k < kPayloadParameters; ++k) parameters_[k].free = parameters_[k].shown = false;
    solve();
  }

  // Fixes at zero, worst first, each mass or friction that comes out negative.
  void keep_positive() {
    for (;;) {
      Parameter* worst = nullptr;
      const auto score = [](const Parameter* p) { return p == nullptr ? 0 : p->value * p->excitation(); };
      for (int k = 0; k < std::ssize(parameters_); ++k) {
        const bool has_sign = k == kMass || k >= kPayloadParameters;
        if (has_sign && parameters_[k].free && score(&parameters_[k]) < score(worst)) worst = &parameters_[k];
      }
      if (worst == nullptr) return;
      worst->free = false;
      if (worst == &parameters_[kMass]) {  // Without a mass there is no payload.
        for (int k = 0; k < kPayloadParameters; ++k) parameters_[k].free = false;
      }
      solve();
    }
  }

  MassProperties payload() const {
    std::array<double, kPayloadParameters> values{};
    for (int k = 0; k < kPayloadParameters; ++k) values[k] = parameters_[k].value;
    const Inertia<double> I = inertia_from(values);
    if (I.mass <= 0) return {};
    const Vec3 com = (1 / I.mass) * I.moment;
    return {I.mass, com, I.rotational - MassProperties{I.mass, com}.about_origin().rotational};
  }

  // The inertia that the motion did not show is taken as a point mass's, and the rest is made positive unless that
  // spoils the fit.
  MassProperties settle_payload() {
    const MassProperties first = payload();
    const auto point = parameters_of(MassProperties{first.mass, first.com}.about_origin());
    for (int k = kInertias; k < kPayloadParameters; ++k) {
      if (!parameters_[k].free) parameters_[k].value = point[k];
    }
    refine();
    for (int j = 0; j < joints_; ++j) {
      damping(j).value = std::max(damping(j).value, 0.0);
      friction(j).value = std::max(friction(j).value, 0.0);
    }
    const MassProperties fitted = payload();
    const double allowed = 2 * residual().norm() + kRounding * torques_.norm();
    const auto adopt = [&](const MassProperties& body) {
      const auto values = parameters_of(body.about_origin());
      for (int k = 0; k < kPayloadParameters; ++k) parameters_[k].value = values[k];
      return body;
    };
    const MassProperties physical = adopt({fitted.mass, fitted.com, positive_part(fitted.inertia)});
    return residual().norm() <= allowed ? physical : adopt(fitted);
  }

  int joints_;
  double samples_;
  const Regression& regression_;
  std::vector<Parameter> parameters_;  // The payload's, each joint's damping, then each joint's friction.
  std::vector<Parameter*> preferred_;
  Vector torques_;
  double least_ = 1e-12;  // The shortest column that is more than rounding.
  double spare_ = 0;      // Equations less unknowns.
};

}  // namespace

Identified identify(const Model& model, const Regression& regression) { return Fit(model, regression).run(); }

}  // namespace rkit
