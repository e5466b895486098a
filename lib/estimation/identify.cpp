// Chooses the equations to trust, fits them, and tests what the mass's standard deviation takes for granted.
#include "estimation/identify.hpp"

#include <algorithm>
#include <cmath>

#include "estimation/fit_errors.hpp"
#include "estimation/payload_fit.hpp"

namespace rkit {
namespace {

// In standard deviations. Many terms are tried, so one must stand far out to be believed.
constexpr double kClearTerm = 4.5, kClearShift = 3.5, kLikelyShift = 2.8;

std::vector<Equations> wholes(const std::vector<JointSeries>& series) {
  std::vector<Equations> equations;
  equations.reserve(series.size());
  for (const JointSeries& joint : series) equations.push_back(joint.whole());
  return equations;
}

// A fit to averaged equations, with a mass_std that allows for drift.
struct AveragedFit {
  std::vector<JointSeries> series;
  bool uses_rests;
  PayloadFit unbounded, settled;
  Identified result;

  AveragedFit(const Model& model, const Regression& regression, std::vector<JointSeries> chosen, bool with_rests)
      : series(std::move(chosen)),
        uses_rests(with_rests),
        unbounded(model, wholes(series), regression.samples(), regression.extras()),
        settled(unbounded),
        result(settled.settle()) {
    // A mass near zero loses its centre, which must not make it look better known.
    const PayloadFit& fit = settled.parameters()[kMass].free ? settled : unbounded;
    result.mass_std = std::max(result.mass_std, FitErrors(fit, series).deviation(fit.influence(kMass)));
  }
};

// Static friction holds an unknown torque, so a joint at rest counts only if it hardly ever moves, and then only if the
// moving ones cannot weigh the payload.
AveragedFit fit_averages(const Model& model, const Regression& regression) {
  constexpr double kFewestMoving = 5, kUsefulShare = 0.05, kMuchWorse = 5;
  const AveragedLog& log = regression.averaged();
  std::vector<JointSeries> moving, mixed;
  moving.reserve(model.size());
  mixed.reserve(model.size());
  bool any_rests = false;
  for (int j = 0; j < model.size(); ++j) {
    const bool rests = log.moving(j).whole().count < std::min(kFewestMoving, log.resting(j).whole().count);
    moving.push_back(log.moving(j));
    mixed.push_back(rests ? log.resting(j) : log.moving(j));
    any_rests |= rests;
  }
  AveragedFit in_motion(model, regression, std::move(moving), false);
  const Identified& found = in_motion.result;
  if (!any_rests || found.mass_std < kUsefulShare * found.payload.mass) return in_motion;
  AveragedFit at_rest(model, regression, std::move(mixed), true);
  if (found.mass_std < kMuchWorse * at_rest.result.mass_std) return in_motion;
  return at_rest;
}

// What comes of fitting more terms than were asked for.
struct Trial {
  ExtraTerms tried;
  ExtraTerms clear{};   // Those of them that some joint clearly has.
  double shift_kg = 0;  // How far the mass moves.
  double shift = 0;     // The same, in its own standard deviations.
  double mass_std = 0;  // One that covers the shifted mass.
  double squares = 0;   // Of the errors that are left.

  bool is_clear() const { return clear.any() || shift > kClearShift; }
};

// Hausman's (1978) test: if the terms are absent, fitting them moves the mass by no more than noise does.
Trial try_terms(const Model& model, const Regression& regression, const AveragedFit& base, const ExtraTerms& terms) {
  const PayloadFit wider(model, base.unbounded.equations(), regression.samples(), regression.extras() | terms);
  const FitErrors errors(wider, base.series);
  Trial trial{.tried = terms};
  for (std::size_t k = 0; k < wider.parameters().size(); ++k) {
    const PayloadFit::Parameter& parameter = wider.parameters()[k];
    const ExtraTerms kind{.armature = terms.armature && parameter.index == Equations::kArmature,
                          .offset = terms.offset && parameter.index == Equations::kOffset,
                          .gain = terms.gain && parameter.index == Equations::kGain};
    if (kind.any() && std::abs(parameter.value) > kClearTerm * errors.deviation(wider.influence(k)))
      trial.clear = trial.clear | kind;
  }
  const PayloadFit::Weights influence = wider.influence(kMass), before = base.unbounded.influence(kMass),
                            left = wider.errors();
  PayloadFit::Weights change = influence;
  for (int j = 0; j < model.size(); ++j) {
    for (int i = 0; i < Equations::kColumns; ++i) change[j][i] -= before[j][i];
    trial.squares += wider.equations()[j].square(left[j]);
  }
  const double mass = wider.parameters()[kMass].value, deviation = errors.deviation(influence);
  trial.shift_kg = std::abs(mass - base.unbounded.parameters()[kMass].value);
  if (trial.shift_kg > 1e-3 * deviation)
    trial.shift = trial.shift_kg / errors.deviation(change);  // A smaller one may be rounding.
  trial.mass_std = std::hypot(deviation, mass - base.result.payload.mass);
  return trial;
}

// The trial that explains the errors best, of those that found something.
std::optional<Trial> find_missing_terms(const Model& model, const Regression& regression, const AveragedFit& base) {
  constexpr double kMuchBetter = 0.8;
  const ExtraTerms& fitted = regression.extras();
  const ExtraTerms armature{.armature = !fitted.armature}, offset{.offset = !fitted.offset}, gain{.gain = true};
  std::optional<Trial> best;
  for (const ExtraTerms& terms : {gain, offset, armature, armature | offset | gain}) {
    if (!terms.any()) continue;
    const Trial trial = try_terms(model, regression, base, terms);
    if (!trial.is_clear() && trial.shift < kLikelyShift) continue;
    const bool is_clearer = best && trial.is_clear() && !best->is_clear();
    if (!best || is_clearer || trial.squares < kMuchBetter * best->squares) best = trial;
  }
  return best;
}

// Whether the joints that moved have Coulomb friction, so that those at rest must have some too.
bool shows_friction(const AveragedFit& fit) {
  const FitErrors errors(fit.settled, fit.series);
  for (std::size_t k = 0; k < fit.settled.parameters().size(); ++k) {
    const PayloadFit::Parameter& parameter = fit.settled.parameters()[k];
    const bool is_friction = parameter.index == Equations::kFriction && parameter.free;
    if (is_friction && parameter.value > kClearTerm * errors.deviation(fit.settled.influence(k))) return true;
  }
  return false;
}

// Widens mass_std by each fault that is found. The size of a fault is only a guess, so one that matters is named too.
void find_doubts(const Model& model, const Regression& regression, AveragedFit& fit) {
  constexpr double kShareOfPayload = 0.005, kShareOfRobot = 1e-4;
  Identified& result = fit.result;
  const double matters = kShareOfPayload * result.payload.mass + kShareOfRobot * model.mass();
  const FitErrors errors(fit.unbounded, fit.series);
  const PayloadFit::Weights influence = fit.unbounded.influence(kMass);
  const double noise = errors.noise_bias(influence), systematic = errors.systematic(influence);
  const std::optional<Trial> trial = find_missing_terms(model, regression, fit);
  const bool lacks_terms = trial && trial->is_clear() && trial->mass_std > matters;
  const bool terms_move_mass = lacks_terms && trial->shift > kLikelyShift && trial->shift_kg > matters;

  // Noise in the accelerations also passes for a missing term.
  if (noise > matters && (noise > result.mass_std || lacks_terms)) {
    result.doubt = MassDoubt::noisy_accelerations;
  } else if (fit.uses_rests && (lacks_terms || systematic > matters || shows_friction(fit))) {
    result.doubt = MassDoubt::static_friction;
  } else if (terms_move_mass) {
    result.doubt = MassDoubt::missing_terms;
    result.missing = trial->clear.any() ? trial->clear : trial->tried;
  } else if (systematic > matters) {
    result.doubt = MassDoubt::slow_errors;
  }
  result.mass_std = std::max({std::hypot(result.mass_std, noise), systematic, trial ? trial->mass_std : 0});
}

// Whether pauses, drift and noise in the motion made no difference to the fit of every sample.
bool confirms(const AveragedFit& careful, const PayloadFit& plain, const Identified& plain_result) {
  constexpr double kMostShift = 2.5;
  const Identified& result = careful.result;
  if (result.doubt != MassDoubt::none) return false;
  // The plain fit's three deviations must hold two of the careful one's.
  const double reach = std::abs(result.payload.mass - plain_result.payload.mass) + 2 * result.mass_std;
  if (reach > 3 * plain_result.mass_std) return false;
  const FitErrors errors(careful.unbounded, careful.series);
  for (std::size_t k = 0; k < plain.parameters().size(); ++k) {
    const PayloadFit::Parameter& parameter = careful.settled.parameters()[k];
    if (parameter.joint < 0 || !parameter.shown) continue;
    const double shift = std::abs(parameter.value - plain.parameters()[k].value);
    if (shift > kMostShift * errors.deviation(careful.unbounded.influence(k))) return false;
  }
  return true;
}

double rms_over_samples(const Regression& regression, const PayloadFit& fit) {
  const PayloadFit::Weights errors = fit.errors();
  double squares = 0;
  for (std::size_t j = 0; j < errors.size(); ++j) squares += regression.equations()[j].square(errors[j]);
  return std::sqrt(squares / (regression.samples() * static_cast<double>(errors.size())));
}

}  // namespace

// The fit of every sample wastes none, so it stands unless the more careful one contradicts it.
Identified identify(const Model& model, const Regression& regression) {
  PayloadFit plain(model, regression.equations(), regression.samples(), regression.extras());
  const bool is_exact = plain.is_exact();
  Identified result = plain.settle();
  if (is_exact) return result;

  AveragedFit careful = fit_averages(model, regression);
  if (std::isfinite(careful.result.mass_std)) {
    find_doubts(model, regression, careful);
  } else if (std::isfinite(result.mass_std)) {
    result.doubt = MassDoubt::little_motion;
    return result;
  }
  if (confirms(careful, plain, result)) return result;
  careful.result.rms = rms_over_samples(regression, careful.settled);
  return careful.result;
}

}  // namespace rkit
