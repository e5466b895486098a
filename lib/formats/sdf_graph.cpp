#include "formats/sdf_graph.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace rkit::sdf {
namespace {

using Kind = Item::Kind;

constexpr std::size_t kMostParts = 250'000, kMostLevels = 64, kLongestName = 512;

// What most worlds hold besides the robot.
bool is_scenery(const Element& entry) {
  if (entry.tag() == "model") return entry["static"].flag() && !entry["joint"] && !entry["model"] && !entry["include"];
  const std::string uri = lower_case(entry["uri"].text());
  return uri.ends_with("/sun") || uri.ends_with("/ground_plane") || uri.ends_with("/ground plane");
}

Element choose_robot(const Element& holder) {
  std::vector<Element> entries;
  for (const pugi::xml_node node : holder.node.children()) {
    const Element entry{holder.xml, node};
    if (entry.tag() == "model" || entry.tag() == "include") entries.push_back(entry);
  }
  if (entries.empty()) holder.refuse("<{}> has no <model>", holder.tag());
  if (!std::all_of(entries.begin(), entries.end(), is_scenery)) std::erase_if(entries, is_scenery);
  if (entries.size() > 1) {
    entries[1].refuse("this is a second model, after that at {}; the file needs one robot", entries[0].where());
  }
  return entries[0];
}

void refuse_macros(const Element& element) { element.xml->refuse_macros(element.node); }

}  // namespace

Graph::Graph(const Element& root) {
  const Element holder = root["world"] ? root["world"] : root;
  if (holder.node.next_sibling("world") || (root["world"] && root["model"])) {
    root.refuse("the file has more than one <world> or <model>; it needs one robot");
  }
  if (holder["joint"]) holder["joint"].refuse("a joint outside a <model> is not supported");
  refuse_macros(root);
  refuse_macros(holder);
  items_.push_back(
      {.element = holder, .name = "world", .link = kWorld, .prefix = "world::", .version = root.version()});
  frames_["world::world"] = kWorld;
  std::vector<int> members;
  for (const pugi::xml_node node : holder.node.children("frame")) {
    const Element frame{root.xml, node};
    members.push_back(add(Kind::frame, frame, kWorld, frame.name()));
  }
  robot_ = add_model(choose_robot(holder), kWorld);
  members.push_back(robot_);
  place_members(kWorld, members);
  for (Item& item : items_) {
    item.X_WI = items_[item.owner].X_WI * item.X_OI;
    if (!std::isfinite(norm(item.X_WI.p))) item.element.refuse("its pose is too large");
  }
  attach_all();
}

void Graph::count(const Element& element, std::size_t name_bytes) {
  if (++parts_ > kMostParts) element.refuse("the model is over the limit of {} parts", kMostParts);
  if (name_bytes > kLongestName) element.refuse("its full name is over the limit of {} bytes", kLongestName);
  name_bytes_ += name_bytes;
  if (name_bytes_ > kMaxModelBytes / 4) element.refuse("the names are over the limit of {} MiB", kMaxModelBytes >> 22);
}

int Graph::add(Kind kind, const Element& element, int owner, const std::string& name) {
  const auto index = static_cast<int>(items_.size());
  Item item{
      .kind = kind, .element = element, .name = items_[owner].prefix + name, .owner = owner, .pose = element["pose"]};
  count(element, item.name.size());
  for (const char* tag : {"collision", "visual"}) {
    for (auto shape = element.node.child(tag); shape; shape = shape.next_sibling(tag)) count(element, 0);
  }
  refuse_macros(element);
  if (kind == Kind::link) item.link = index;
  if (!name.empty()) {
    auto& names = kind == Kind::joint ? joints_ : frames_;
    const auto [first, is_new] = names.emplace(item.name, index);
    if (!is_new) {
      element.refuse("the name {} is already used at {}", excerpt(item.name, 80),
                     items_[first->second].element.where());
    }
  }
  items_.push_back(std::move(item));
  return index;
}

// `entry` is a <model>, or an <include>, whose own values win over those of the model that it names.
int Graph::add_model(const Element& entry, int owner) {
  const bool included = entry.tag() == "include";
  const Element model = included ? includes_.open(entry)["model"] : entry;
  if (!model || (included && model.node.next_sibling("model"))) {
    entry.refuse("{} must hold one <model>", model.xml->file.path());
  }
  if (entry["experimental:params"]) entry.refuse("<experimental:params> is not supported");
  if (std::find(open_models_.begin(), open_models_.end(), model.node) != open_models_.end()) {
    entry.refuse("{} includes itself", model.xml->file.path());
  }
  if (open_models_.size() == kMostLevels) entry.refuse("models are nested over the limit of {} levels", kMostLevels);

  const bool merged = included && entry.flag_attribute("merge");
  const std::string name = included && !entry["name"].text().empty() ? entry["name"].text() : model.name();
  const int index = add(Kind::model, model, owner, merged && owner != kWorld ? "" : name);
  Item& item = items_[index];
  if (owner != kWorld) item.prefix = merged ? items_[owner].prefix : item.name + "::";
  if (entry["pose"]) item.pose = entry["pose"];
  item.version = model.xml == items_[owner].element.xml ? items_[owner].version : model.version();
  item.is_static = items_[owner].is_static || entry["static"].flag(model["static"].flag());

  open_models_.push_back(model.node);
  add_contents(index);
  open_models_.pop_back();

  const std::string placement =
      entry["placement_frame"] ? entry["placement_frame"].text() : model.attribute("placement_frame");
  const int frame = placement.empty() ? index : find(index, placement, entry);
  if (frame != index) {
    const auto [member, X_MP] = lift(frame, index, entry);
    items_[index].X_IP = items_[member].X_OI * X_MP;
  }
  return index;
}

void Graph::add_contents(int model) {
  const Element element = items_[model].element;
  std::vector<int> members;
  for (const pugi::xml_node node : element.node.children()) {
    const Element child{element.xml, node};
    const std::string_view tag = child.tag();
    if (tag == "link") members.push_back(add(Kind::link, child, model, child.name()));
    if (tag == "joint") members.push_back(add(Kind::joint, child, model, child.name()));
    if (tag == "frame") members.push_back(add(Kind::frame, child, model, child.name()));
    if (tag == "model" || tag == "include") members.push_back(add_model(child, model));
  }
  place_members(model, members);

  const auto is_link = [&](int i) { return items_[i].kind == Kind::link; };
  auto first = std::find_if(members.begin(), members.end(), is_link);
  if (first == members.end()) {
    first = std::find_if(members.begin(), members.end(), [&](int i) { return items_[i].canonical > kWorld; });
  }
  if (const std::string named = element.attribute("canonical_link"); !named.empty()) {
    items_[model].canonical = find(model, named, element);
  } else if (first != members.end()) {
    items_[model].canonical = *first;
  } else if (items_[model].is_static) {
    items_[model].canonical = kWorld;
  } else {
    element.refuse("the model has no links");
  }
}

int Graph::find(int scope, const std::string& name, const Element& user) const {
  constexpr std::string_view kOwnFrame = "::__model__";
  if (name == kOwnFrame.substr(2)) return scope;
  std::string key = items_[scope].prefix + name;
  if (name.ends_with(kOwnFrame)) key.resize(key.size() - kOwnFrame.size());
  const auto frame = frames_.find(key), joint = joints_.find(key);
  if (frame != frames_.end() && joint != joints_.end()) {
    user.refuse("\"{}\" is ambiguous: it names both a joint and a {}", excerpt(name, 80),
                items_[frame->second].element.tag());
  }
  if (frame != frames_.end()) return frame->second;
  if (joint == joints_.end()) user.refuse("\"{}\" is no link, joint or frame of this model", excerpt(name, 80));
  return joint->second;
}

int Graph::find_end(const Item& joint, const char* end) const {
  const std::string name = joint.element.required(end);
  if (const auto frame = frames_.find(items_[joint.owner].prefix + name); frame != frames_.end()) return frame->second;
  if (name != "world") return find(joint.owner, name, joint.element[end]);
  if (std::string_view(end) == "child") joint.element.refuse("the world cannot be a joint's child");
  return kWorld;
}

int Graph::base_of(const Item& item) const {
  if (const std::string name = item.pose.relative_to(); !name.empty()) return find(item.owner, name, item.pose);
  if (item.kind == Kind::joint) return find_end(item, "child");
  return item.kind == Kind::frame ? carrier_of(item) : item.owner;
}

// The member of `model` that is or holds `item`, and the item's pose in that member.
std::pair<int, Pose> Graph::lift(int item, int model, const Element& user) const {
  Pose X;
  for (; items_[item].owner != model; item = items_[item].owner) {
    if (item == kWorld) user.refuse("it refers to a frame outside its model");
    X = items_[item].X_OI * X;
  }
  return {item, X};
}

// Nested models are already placed within themselves. There is no recursion, as a chain may be as long as the file.
void Graph::place_members(int model, const std::vector<int>& members) {
  std::unordered_map<int, bool> placed{{model, true}};
  std::vector<std::pair<int, Pose>> chain;
  for (int at : members) {
    while (placed.emplace(at, false).second) {
      const Item& item = items_[at];
      const int base = base_of(item);
      const auto [next, X_NB] = base == model ? std::pair{model, Pose{}} : lift(base, model, item.element);
      chain.emplace_back(at, X_NB * item.pose.pose() * inverse(item.X_IP));
      at = next;
    }
    if (!placed[at]) items_[at].element.refuse("its pose is relative to itself, through a cycle of frames");
    Pose X = at == model ? Pose{} : items_[at].X_OI;
    for (; !chain.empty(); chain.pop_back()) {
      const auto& [item, step] = chain.back();
      X = X * step;
      items_[item].X_OI = X;
      placed[item] = true;
    }
  }
}

int Graph::carrier_of(const Item& item) const {
  if (item.kind == Kind::model) return item.canonical;
  if (item.kind == Kind::joint) return find_end(item, "child");
  const std::string name = item.element.attribute("attached_to");
  return name.empty() ? item.owner : find(item.owner, name, item.element);
}

void Graph::attach_all() {
  constexpr int kOnTheWay = -2;
  std::vector<int> chain;
  for (int start = 0; start < std::ssize(items_); ++start) {
    int at = start;
    for (; items_[at].link < 0; at = carrier_of(items_[at])) {
      if (items_[at].link == kOnTheWay)
        items_[at].element.refuse("it is attached to itself, through a cycle of frames");
      items_[at].link = kOnTheWay;
      chain.push_back(at);
    }
    for (; !chain.empty(); chain.pop_back()) items_[chain.back()].link = items_[at].link;
  }
}

}  // namespace rkit::sdf
