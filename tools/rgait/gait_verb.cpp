#include "gait_verb.hpp"

#include "base/limits.hpp"
#include "base/number.hpp"

namespace rkit {
namespace {

// Records that hold only `t`, from 0 to a duration.
class TimeSource final : public RowSource {
 public:
  // The slack keeps the last record where rounding leaves the product just short of a whole number.
  TimeSource(double duration, double rate) : last_(static_cast<long>(duration * rate * (1 + 1e-12))), rate_(rate) {}

 private:
  bool next_row(Text& json, Origin& origin) override {
    if (made_ > last_) return false;
    json += fmt::format(R"({{"{}":{}}})", field::t.name, number_text(static_cast<double>(made_) / rate_));
    origin.line = ++made_;
    return true;
  }

  long last_, made_ = 0;
  double rate_;
};

}  // namespace

GaitOptions::GaitOptions(unsigned parts, ModelNeeds needs, Need clock) : ModelOptions(Runner::scan, parts, needs) {
  may_read(field::t, clock);
  may_write({kPhase, field::frames.described("each foot's pos from the level body, and its contact")});
}

GaitVerb::GaitVerb(const GaitOptions& options, Schema& schema, std::vector<std::string> feet)
    : ScanVerb(schema),
      t_(keep_time(schema, options.max_gap)),
      phase_(schema.writes(kPhase)),
      options_(options),
      frames_(schema, std::move(feet)) {
  if (!options.duration.given()) {
    options.rate.refuse("needs --duration");
    return;
  }
  options.refuse({field::t, kPhase}, "cannot go with --duration");
  if (!options.files.empty()) fatal("--duration makes the records, so \"{}\" would not be read", options.files[0]);
  if (*options.duration * *options.rate >= kMaxCount) {
    options.duration.refuse(fmt::format("asks for over {:g} records; shorten it, or lower --rate", kMaxCount));
  }
  options.max_gap.warn_idle("with --duration");
  rules_.max_gap = kUnlimited;
}

std::unique_ptr<Source> GaitVerb::make_source(const Run& /*run*/) const {
  if (!options_.duration.given()) return nullptr;
  return std::make_unique<TimeSource>(*options_.duration, *options_.rate);
}

}  // namespace rkit
