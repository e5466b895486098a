// Least squares for a payload and the joints' terms, which leaves out what the motion does not show.
#pragma once

#include <string>
#include <vector>

#include "estimation/identify.hpp"
#include "math/matrix.hpp"

namespace rkit {

class PayloadFit {
 public:
  /// A factor on each column of each joint's equations.
  using Weights = std::vector<Equations::Row>;

  struct Parameter {
    std::string name;
    int index = 0;   ///< Of its column in the equations.
    int joint = -1;  ///< Negative if all the joints share it.
    Vector column{};
    double faint = 0;             ///< The length up to which its column may be mere jitter.
    double lowest = -kUnlimited;  ///< The least value that is physical.
    bool free = true, shown = true;
    double value = 0;
    double held = 0;  ///< Its value while it is not free.
    Vector dual{};    ///< Valid while it is free.

    /// The length of the part of its column that no other free one has.
    double excitation() const { return 1 / dual.norm(); }
  };

  /// Solves, with no bounds yet. `equations` has an entry for each joint, made from `samples` samples.
  PayloadFit(const Model& model, std::vector<Equations> equations, double samples, const ExtraTerms& extras);

  /// Drops what is not shown, keeps the rest physical, and gives the result. Call it once.
  Identified settle();

  /// The payload's, each joint's damping, each joint's friction, then the extra terms.
  const std::vector<Parameter>& parameters() const { return parameters_; }
  const std::vector<Equations>& equations() const { return equations_; }
  /// Equations less unknowns.
  double spare() const { return spare_; }
  /// Whether only rounding is left over.
  bool is_exact() const;
  /// With these, an equation gives its error under the fit.
  Weights errors() const;
  /// With these, an equation gives how far a unit of its torque moves a parameter. All zero if that is not free.
  Weights influence(std::size_t parameter) const;

 private:
  void add_parameter(std::string name, int index, int joint, double faint, double lowest = -kUnlimited);
  Vector column(int index, int only = -1) const;
  std::vector<double> values_of(int index) const;
  Vector residual() const;
  void solve();
  void refine();
  double deviation(const Parameter& parameter) const;
  double doubt(const Parameter& parameter) const;
  void hide_those_like(const Parameter& dropped, double least);
  void drop_faint();
  void weigh(Identified& result);
  void keep_physical();
  MassProperties payload() const;
  MassProperties settle_payload();

  const Model& model_;
  std::vector<Equations> equations_;
  int joints_;
  int height_;  // Each joint's share of the stacked triangles.
  double samples_;
  std::vector<Parameter> parameters_;
  std::vector<std::size_t> preferred_;  // Of two parameters that act alike, the earlier here is the one fitted.
  Vector torques_;
  double least_ = 1e-12;  // The shortest column that is more than rounding.
  double count_ = 0, spare_ = 0;
};

}  // namespace rkit
