// The fields that resample interpolates. Each writes, into the earlier of two records, the value a fraction u of the
// way to that of the later. What the later lacks is held.
#pragma once

#include <deque>
#include <vector>

#include "base/log.hpp"
#include "fields/frames.hpp"
#include "fields/per_joint.hpp"
#include "fields/pose.hpp"
#include "fields/signal.hpp"

namespace rkit {

/// A pose, which is written as pos and quat.
class PoseBlend {
 public:
  PoseBlend(Schema& schema, const PoseFields& fields) : in_(schema, fields), out_(schema, fields) {}

  void check(Record& record) const { in_.read(record); }
  void write(Record& a, Record& b, double u) const { out_.write(a, blend(in_.read(a), in_.read(b), u)); }

 private:
  PoseInput in_;
  PoseOutput out_;
};

/// The same for each entry of `frames`.
class FramesBlend {
 public:
  explicit FramesBlend(Schema& schema) : in_(schema), out_(schema.writes(field::frames)) {}

  void check(Record& record) const;
  void write(Record& a, Record& b, double u) const;

 private:
  Frames<PoseInput> in_;
  Out out_;
};

/// The other fields: the usual ones, and those that --fields names.
class SignalBlends {
 public:
  SignalBlends(Schema& schema, const std::vector<std::string>& chosen);

  static std::vector<Field> usual_fields();
  /// Warns of each chosen field that no record had.
  void warn_of_unseen() const;

  /// One thread's values at the two ends of the stretch between records.
  class Stretch {
   public:
    explicit Stretch(const SignalBlends& blends);

    void reset();
    /// Reads the record at the far end, which is `span` seconds on. Fails it if it does not fit the one before.
    void aim(Record& record, double span);
    /// The far end becomes the near one.
    void arrive() { from_ = to_ = as_read_; }
    void write(Record& record, double span, double u);

   private:
    bool has_rates(std::size_t position) const;
    void wind_by_rates(const Record& record, std::size_t position, double span);
    void write_cubic(Record& record, std::size_t position, double span, double u);

    const SignalBlends& blends_;
    std::vector<Sample> from_, as_read_, to_;  // to_ is as_read_, unwrapped.
    ExpectedTravel travel_;
    Sample value_;
    std::vector<double> positions_, rates_;
  };

 private:
  struct Channel {
    Channel(Schema& schema, const Field& field)
        : signal(schema, field), out(schema.writes(field)), has_rate_next(field.is(kPosture) && !field.is(kChosen)) {}

    Signal signal;
    Out out;
    bool has_rate_next;  ///< The channel after it is its rate of change.
    log::Once seen;
  };

  std::deque<Channel> channels_;
};

}  // namespace rkit
