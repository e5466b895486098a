#include "record/common_options.hpp"

namespace rkit {
namespace {

About common_option(Use use, About about) {
  about.group = Group::common;
  about.use = use;
  return about;
}

// A report has none of these options but --quiet.
Use listed_if(bool used, Produces produces) {
  if (produces == Produces::report) return Use::absent;
  return used ? Use::listed : Use::idle;
}

// A picture has none of the options that shape records.
Use shaping_if(bool used, Produces produces) {
  return produces == Produces::picture ? Use::absent : listed_if(used, produces);
}

bool is_records(Produces produces) { return produces == Produces::records || produces == Produces::read_records; }

std::string output_help(Produces produces) {
  if (produces == Produces::picture) return "draw in FILE.svg, .png, .gif or .txt, replacing it only once that is done";
  return "write FILE, replacing it only once the run is complete";
}

std::string units_help(Produces produces) {
  const std::string help = "show angles and lengths in these units, such as deg,mm";
  return is_records(produces) ? help + "; implies --pretty" : help;
}

void parse_units(std::string_view text, DisplayUnits& units) { units = DisplayUnits(text); }

}  // namespace

CommonOptions::CommonOptions(Runner runner, Produces produces)
    : rename(*this,
             common_option(listed_if(runner != Runner::make, produces),
                           {"rename", "rename an input field first; OLD may be a path, such as state.q", "OLD=NEW"}),
             parse_renames, /*may_repeat=*/true),
      suffix(*this, common_option(shaping_if(produces == Produces::records, produces),
                                  {"suffix", "write tauS for tau, and so on", "S"})),
      only(*this, common_option(shaping_if(produces != Produces::text, produces),
                                {"only", "write just these fields, in this order (and error)", "A,B", Offer::fields})),
      precision(*this,
                common_option(shaping_if(is_records(produces), produces),
                              {"precision", "significant digits of computed numbers other than t"}),
                {.least = 1, .most = 17}),
      pretty(*this, common_option(shaping_if(is_records(produces), produces),
                                  {"pretty", "aligned text for a person, with joint names and units"})),
      units(*this,
            common_option(listed_if(produces != Produces::text, produces), {"units", units_help(produces), "A,B"}),
            parse_units),
      output(*this,
             common_option(listed_if(true, produces), {"output", output_help(produces), "FILE", Offer::files, 'o'})),
      threads(*this,
              common_option(listed_if(runner == Runner::map || runner == Runner::scan, produces),
                            {.name = "threads", .help = "threads to use (default: all cores)", .letter = 'j'}),
              {.least = 1, .most = 1024}),
      on_error(*this,
               common_option(listed_if(runner != Runner::make, produces), {"on-error", "what a failed record does"}),
               {"mark", "skip", "stop"}, "mark"),
      progress(*this, common_option(listed_if(true, produces),
                                    {"progress", "show progress even if standard error is not a terminal"})),
      verbose(*this, common_option(listed_if(true, produces), {"verbose", "say more, and report every failed record"})),
      quiet(*this, common_option(Use::listed, {"quiet", "say nothing but what ends the run"})),
      writes_records_(is_records(produces)) {
  if (runner == Runner::scan || runner == Runner::reduce) may_read(field::episode);
}

}  // namespace rkit
