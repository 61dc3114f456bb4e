#include "runtime/classfile/text/graph.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "runtime/classfile/opcodes.hpp"
#include "runtime/classfile/text/strings.hpp"

namespace heddle::classfile {
namespace {

/// For a quoted string, in which Graphviz also expands entities.
std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    c == '&' ? out += "&amp;" : out += c;
  }
  return out;
}

class Graph {
 public:
  explicit Graph(const Body& body) : body_(body) {
    std::set<std::string_view> leaders;
    for (const Catch& one : body.catches) leaders.insert({one.start, one.end, one.handler});
    for (const Statement& statement : body.statements) {
      const Op* op = std::get_if<Op>(&statement);
      if (op == nullptr) continue;
      leaders.insert(op->target);
      for (const SwitchCase& one : op->cases) leaders.insert(one.target);
    }
    bool is_open = false;
    for (const Statement& statement : body.statements) {
      if (const Label* label = std::get_if<Label>(&statement); label != nullptr && leaders.contains(label->name)) {
        block_of_label_[label->name] = blocks_.size();
        label_of_block_[blocks_.size()] = label->name;
        is_open = false;
      } else if (const Op* op = std::get_if<Op>(&statement)) {
        if (!is_open) blocks_.emplace_back();
        blocks_.back().push_back(op);
        is_open = info(op->opcode).flow == Flow::Next;
      }
    }
  }

  std::string print(std::string_view title, const std::function<std::string(const Op&)>& text_of) {
    out_ = fmt::format("digraph \"{0}\" {{\n  label=\"{0}\"; labelloc=t;\n  node [shape=box, fontname=monospace];\n",
                       escaped(title));
    for (size_t i = 0; i < blocks_.size(); ++i) {
      out_ += fmt::format("  b{} [label=\"", i);
      if (label_of_block_.contains(i)) out_ += escaped(label_of_block_[i]) + ":\\l";
      for (const Op* op : blocks_[i]) out_ += "  " + escaped(text_of(*op)) + "\\l";
      out_ += "\"];\n";
      print_jumps(i);
    }
    for (const Catch& one : body_.catches) {
      for (size_t i = block_of(one.start); i < block_of(one.end); ++i) {
        print_edge(i, block_of(one.handler), to_utf8(one.type.value_or("any")), ", style=dashed");
      }
    }
    return out_ + "}\n";
  }

 private:
  size_t block_of(const std::string& label) const {
    const auto found = block_of_label_.find(label);
    if (found == block_of_label_.end()) throw AssemblyError({}, fmt::format("there is no label '{}'", label));
    return found->second;
  }

  void print_edge(size_t from, size_t to, std::string_view label, std::string_view style = {}) {
    out_ += fmt::format("  b{} -> b{} [label=\"{}\"{}];\n", from, to, escaped(label), style);
    if (out_.size() > kMaxModelBytes) throw AssemblyError({}, "the graph is too large: it passes 256 MB");
  }

  void print_jumps(size_t block) {
    const Op& last = *blocks_[block].back();
    const Flow flow = info(last.opcode).flow;
    if (flow == Flow::Switch) {
      std::map<size_t, std::string> keys;
      const auto add = [&](const std::string& target, const std::string& key) {
        std::string& text = keys[block_of(target)];
        text += text.empty() ? key : ", " + key;
      };
      for (const SwitchCase& one : last.cases) {
        if (one.target != last.target) add(one.target, std::to_string(one.key));
      }
      add(last.target, "default");
      for (const auto& [target, text] : keys) print_edge(block, target, text);
    } else if (!last.target.empty()) {
      print_edge(block, block_of(last.target), flow == Flow::Branch ? "true" : "");
    }
    if (block + 1 == blocks_.size()) return;
    if (falls_through(flow)) print_edge(block, block + 1, flow == Flow::Branch ? "false" : "");
    if (flow == Flow::Jsr) print_edge(block, block + 1, "after ret", ", style=dotted");
  }

  const Body& body_;
  std::vector<std::vector<const Op*>> blocks_;
  std::map<std::string_view, size_t> block_of_label_;
  std::map<size_t, std::string_view> label_of_block_;
  std::string out_;
};

}  // namespace

std::string print_graph(const ClassDef& definition, size_t method, const Commentary& commentary) {
  const MemberDef& member = definition.methods.at(method);
  const std::string title = to_utf8(fmt::format("{}.{}{}", definition.name, member.name, member.descriptor));
  return Graph(member.body.value()).print(title, [&](const Op& op) {
    // A switch's cases are on its edges.
    const std::string text = op.cases.empty() ? print_instruction(op) : std::string(info(op.opcode).mnemonic);
    return commentary ? fmt::format("{:<30}  // {}", text, commentary(method, op)) : text;
  });
}

}  // namespace heddle::classfile
