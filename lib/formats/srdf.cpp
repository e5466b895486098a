#include "formats/srdf.hpp"

#include <set>

#include "base/log.hpp"
#include "base/strings.hpp"
#include "formats/xml.hpp"

namespace rkit {
namespace {

// Real files name links and joints that their URDF has lost or fixed, so a name that is unknown is passed over.
class SrdfReader {
 public:
  SrdfReader(ModelFile file, Description& robot) : xml_(std::move(file)), robot_(robot) {
    for (const Description::Link& link : robot.links) links_.insert(link.name);
  }

  void run() {
    const pugi::xml_node root = xml_.root();
    if (std::string_view(root.name()) != "robot")
      xml_.refuse(root, "not an SRDF: it starts with <{}>, not <robot>", excerpt(root.name()));
    if (root.child("link")) xml_.refuse(root.child("link"), "this is a URDF, not an SRDF");
    xml_.refuse_macros(root);
    robot_.has_srdf = true;
    read_disabled_links();
    read_disabled_pairs();
    for (const pugi::xml_node state : root.children("group_state")) read_group_state(state);
  }

 private:
  using Names = std::pair<std::string, std::string>;

  Names links_of(pugi::xml_node pair) const {
    const std::string a = xml_.text(pair, "link1"), b = xml_.text(pair, "link2");
    return std::minmax(a, b);
  }

  // Such a link is checked only against those that <enable_collisions> names.
  void read_disabled_links() {
    std::set<Names> enabled;
    for (const pugi::xml_node pair : xml_.root().children("enable_collisions")) enabled.insert(links_of(pair));
    std::set<std::string> disabled;
    for (const pugi::xml_node node : xml_.root().children("disable_default_collisions")) {
      if (const std::string link = xml_.text(node, "link"); links_.contains(link)) disabled.insert(link);
    }
    for (const std::string& link : disabled) {
      for (const std::string& other : links_) {
        if (!enabled.contains(std::minmax(link, other))) robot_.disabled_pairs.push_back({link, other, kWhy});
      }
    }
  }

  void read_disabled_pairs() {
    bool any_is_known = false;
    for (const pugi::xml_node pair : xml_.root().children("disable_collisions")) {
      const auto [a, b] = links_of(pair);
      if (!links_.contains(a) || !links_.contains(b)) continue;
      any_is_known = true;
      const std::string reason = excerpt(pair.attribute("reason").value());
      robot_.disabled_pairs.push_back({a, b, reason.empty() ? kWhy : fmt::format("{}: {}", kWhy, reason),
                                       /*out_of_reach=*/lower_case(reason) == "never"});
    }
    const pugi::xml_node first = xml_.root().child("disable_collisions");
    if (first && !any_is_known)
      xml_.warn(first, "no pair here is two of the model's links; is it another robot's SRDF?");
  }

  // The states of several groups that share a name make one pose.
  void read_group_state(pugi::xml_node state) {
    const std::string name = xml_.text(state, "name");
    for (const pugi::xml_node entry : state.children("joint")) {
      const Description::Joint* joint = robot_.find_joint(xml_.text(entry, "name"));
      if (joint == nullptr || joint->type == Description::Type::fixed) continue;
      const std::vector<double> values = xml_.numbers(entry, "<joint value>", xml_.text(entry, "value"));
      // Pinocchio's files give a continuous joint as its cosine and sine.
      const bool is_on_circle = values.size() == 2 && !joint->slides();
      if (values.size() != 1 && !is_on_circle)
        xml_.refuse(entry, "its value has {}, but needs 1", count_of(values.size(), "number"));
      robot_.poses[name][joint->name] = is_on_circle ? std::atan2(values[1], values[0]) : values[0];
    }
  }

  static constexpr const char* kWhy = "disabled by the SRDF";

  const XmlFile xml_;
  Description& robot_;
  std::set<std::string> links_;
};

}  // namespace

void apply_srdf(ModelFile file, Description& robot) { SrdfReader(std::move(file), robot).run(); }

}  // namespace rkit
