#include "dynamics/terms.hpp"

#include "dynamics_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field torque(std::string_view name, std::string_view text) { return {name, Shape::labelled, "N·m|N", text}; }

class Terms final : public DynamicsVerb {
 public:
  explicit Terms(Interface& io)
      : DynamicsVerb(io, field::ddq, field::base_accel),
        M_(io.writes({"M", Shape::matrix, "", "the mass matrix, with the armature"})),
        C_(io.writes({"C", Shape::matrix, "", "the Coriolis matrix, in Christoffel form"})),
        g_(io.writes(torque("g", "the torque that holds against gravity"))),
        inertia_(io.writes(torque("tau_inertia", "M·ddq"))),
        coriolis_(io.writes(torque("tau_coriolis", "C·dq"))),
        friction_(io.writes(torque("tau_friction", "zero without --friction"))),
        external_(io.writes(field::tau_external)),
        kinetic_(io.writes({"kinetic", Shape::number, "J", "kinetic energy"})),
        potential_(io.writes({"potential", Shape::number, "J", "potential energy, zero at the world's origin"})) {}

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const Terms& verb) : verb_(verb), in_(verb), terms_(in_.model, verb.robot_.has_friction()) {}

    void finish(Record& record, int lane) override {
      in_.load(record, lane);
      terms_(in_.masses, in_.state, in_.given);
      record.writer(verb_.M_).matrix(terms_.M, in_.model.dofs());
      record.writer(verb_.C_).matrix(terms_.C, in_.model.dofs());
      record.set(verb_.g_, terms_.g);
      record.set(verb_.inertia_, terms_.tau_inertia);
      record.set(verb_.coriolis_, terms_.tau_coriolis);
      record.set(verb_.friction_, terms_.tau_friction);
      record.set(verb_.external_, in_.loads(record));
      record.set(verb_.kinetic_, terms_.kinetic);
      record.set(verb_.potential_, terms_.potential);
    }

   private:
    const Terms& verb_;
    Inputs<double> in_;
    EquationTerms terms_;
  };

  Out M_, C_, g_, inertia_, coriolis_, friction_, external_, kinetic_, potential_;
};

}  // namespace

VerbInfo terms_verb() {
  return {"terms",
          Kind::stateless,
          "Each term of the manipulator equation, and the energies",
          "With a floating base, every matrix and torque has six leading rows for it.",
          {{"The equation of a two-link arm", "rdyn terms -m reacher --q 30deg,60deg --dq 1,0 --pretty"}},
          make_verb<Terms>};
}

}  // namespace rkit
