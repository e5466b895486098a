#include "matrices.hpp"
#include "plant_options.hpp"
#include "verb/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kN{"N", Shape::matrix, "", "the cross term, which adds 2·xᵀNu to the cost (default: 0)"};
constexpr Field kP{"P", Shape::matrix, "", "the solution of the Riccati equation: the cost from x is xᵀPx"};
constexpr Field kPoles{"poles", Shape::matrix, "", "the eigenvalues of A − B·K, as sorted [re,im] pairs"};
constexpr Field kResidual{"residual", Shape::number, "", "the equation's error, relative to the size of its terms"};

class Gain final : public MapVerb {
 public:
  explicit Gain(Interface& io)
      : A_(io.reads(field::A, Need::main, "q")),
        B_(io.reads(field::B, Need::required, "q")),
        weights_(io),
        N_(io.reads(kN)),
        input_(io, Need::optional),
        K_(io.writes(field::K)),
        P_(io.writes(kP)),
        poles_(io.writes(kPoles)),
        residual_(io.writes(kResidual)) {}

  void prepare(Interface& io) override { input_.prepare(io); }
  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const Gain& verb) : verb_(verb), plant_(verb.input_.make_plant()) {}

    void finish(Record& record, int /*lane*/) override {
      system_.discrete = verb_.input_.dt(record) > 0;
      if (!read_plant(record) || !read_cost(record)) return;
      if (auto why = find_gain(system_, weights_, solution_)) return record.fail(std::move(*why));
      write_matrix(record, verb_.K_, solution_.K);
      write_matrix(record, verb_.P_, solution_.P);
      write_matrix(record, verb_.poles_, solution_.poles);
      record.set(verb_.residual_, solution_.residual);
    }

   private:
    bool read_plant(Record& record) {
      PlainMatrix &A = system_.A, &B = system_.B;
      const bool has_A = record.has(verb_.A_), has_B = record.has(verb_.B_);
      if (!has_A && !has_B && plant_ && verb_.input_.has_posture(record))
        return verb_.input_.linearize(record, *plant_, system_);
      if (!has_A || !has_B) {
        record.fail(Code::missing_field, R"(no "{}": give "A" and "B", or else "q" and a model)", has_A ? "B" : "A");
        return false;
      }
      read_matrix(record, verb_.A_, 1, A);
      read_matrix(record, verb_.B_, A.rows, B);
      if (A.entries.empty() || A.rows != A.cols) {
        record.fail(Code::bad_value, "\"A\" is {}×{}, but must be square", A.rows, A.cols);
      } else if (B.entries.empty() || B.rows != A.rows) {
        record.fail(Code::bad_value, "\"B\" is {}×{}, but needs a column for each input and as many rows as \"A\", {}",
                    B.rows, B.cols, A.rows);
      }
      return !record.failed();
    }

    bool read_cost(Record& record) {
      const int n = system_.B.rows, m = system_.B.cols;
      if (auto why = make_weights(verb_.weights_.Q(record), verb_.weights_.R(record), n, m, system_.discrete, weights_))
        record.fail(std::move(*why));
      if (record.failed() || !record.has(verb_.N_)) return !record.failed();
      PlainMatrix N;
      read_matrix(record, verb_.N_, n, N);
      if (N.rows == n && N.cols == m) {
        weights_.N = N;
      } else if (N.entries.size() != 1 || N(0, 0) != 0) {
        record.fail(Code::bad_value, R"("N" is {}×{}, but must be {}×{}, as "B" is)", N.rows, N.cols, n, m);
      }
      return !record.failed();
    }

    const Gain& verb_;
    std::optional<LinearPlant> plant_;
    LinearSystem system_;
    LqWeights weights_;
    LqGain solution_;
  };

  In A_, B_;
  WeightsInput weights_;
  In N_;
  PlantInput input_;
  Out K_, P_, poles_, residual_;
};

}  // namespace

VerbInfo gain_verb() {
  return {"gain",
          Kind::stateless,
          "The best constant gain for a linear plant",
          "The problem is discrete unless dt is 0. Q need only be symmetric, and a discrete R may be singular. With a "
          "model, q may stand for A and B. Where no gain is both best and stabilising, the error says why.",
          {{"A mass pushed by a force", "rlqr --continuous --A '0,1;0,0' --B '0;1' --Q 1,2"},
           {"Balance a pole from its cart", "rlqr -m cartpole --q 0,0 --actuated slider --only K,poles --pretty"}},
          make_verb<Gain>};
}

}  // namespace rkit
