#pragma once

#include <memory>

#include "record/record.hpp"
#include "run/emitter.hpp"
#include "run/run.hpp"

namespace rkit {

/// A verb is bound once: its constructor gets the parsed options and the loaded model, and asks the Schema for the
/// fields that apply. It derives from a runner: MapVerb, ScanVerb, ReduceVerb or MakeVerb.
class Verb {
 public:
  Verb() = default;
  Verb(const Verb&) = delete;
  Verb& operator=(const Verb&) = delete;
  virtual ~Verb() = default;

  virtual void run(Run& run) = 0;
  /// Where the records come from, if not from JSON files or the options.
  virtual std::unique_ptr<Source> make_source(const Run& /*run*/) const { return nullptr; }
  /// What the records become on their way out, if not JSON lines or --pretty.
  virtual std::unique_ptr<Format> make_format() const { return nullptr; }
  /// Called once all the records have been read, if any were good: for a warning about what never came.
  virtual void conclude() const {}
};

/// A verb that reads no records.
class MakeVerb : public Verb {
 public:
  void run(Run& run) final {
    const std::vector<std::string>& files = run.options().files;
    if (!files.empty()) fatal("unexpected argument \"{}\": this verb reads no records", files[0]);
    Emitter out(run);
    make(out);
    out.flush();
  }

 private:
  virtual void make(Emitter& out) = 0;
};

}  // namespace rkit
