// What pd and computed share: all of a command but the gains, and the fields that they write.
#pragma once

#include "bind/control_verb.hpp"
#include "control/joint_laws.hpp"

namespace rkit {

class JointVerb : public ControlVerb {
 public:
  JointVerb(Interface& io, const Traits& traits);
  void prepare(Interface& io) override;

 protected:
  class JointLaw : public Law {
   public:
    explicit JointLaw(const JointVerb& verb);
    void command(Record& record, const SetPoint& set_point) final;
    void write(Record& record, const State<double>& state, std::span<const JointDemand> demands) final;

   protected:
    std::optional<Belief> belief_;
    JointCommand command_;

   private:
    const JointVerb& verb_;
    JointCommand next_;
  };

  /// Fills the gains of a command that has its set points.
  virtual void read_gains(Record& record, JointCommand& command) const = 0;

 private:
  In tau_ff_, tau_max_, wrench_des_;
  Out tau_, saturated_;
};

}  // namespace rkit
