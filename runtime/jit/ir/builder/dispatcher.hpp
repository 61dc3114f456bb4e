#pragma once

// Makes any control flow reducible. The method becomes the body of one more loop, which starts with a switch. A jump to
// a block that `is_dispatched` goes round that loop, with the frame in its phis and a label that selects the block.
// Loops that have one way in stay as they are. Copying blocks would avoid the switch, but can take exponential space.
//
// A subroutine is parsed once for each caller, so a return address is always a constant.

#include <map>

#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {

/// What `jsr` pushes: a constant that has no kind.
inline Node* return_address(Graph& graph, uint32_t bci) { return graph.constant(Kind::Void, bci); }
inline bool is_return_address(const Node* value) { return value != nullptr && value->kind == Kind::Void; }

class Dispatcher {
 public:
  explicit Dispatcher(Parser& parser) : parser_(parser), code_(parser.code_), graph_(parser.graph_) {}

  /// Parses the whole method, from the parser's frame.
  void parse();
  void send(const Parser::Edge& edge, uint32_t block);

 private:
  /// The return addresses in a frame, by slot.
  using Context = std::vector<std::pair<size_t, Node*>>;

  /// One case of the switch.
  struct Entry {
    uint32_t block;
    /// The loop's phis, and return addresses.
    std::span<Node*> slots;
    /// The switch's successor. 0 until the case is parsed.
    uint16_t successor = 0;
  };

  static Context context_of(std::span<Node* const> slots);
  Node* variable(size_t slot, Kind kind);
  void start_case();
  void parse_round(const Context& context);
  void close_loop();

  Parser& parser_;
  Assembly& code_;
  Graph& graph_;
  Block* header_ = nullptr;
  Node* label_ = nullptr;
  std::map<std::pair<size_t, Kind>, Node*> variables_;
  /// By label.
  std::vector<Entry> entries_;
  /// The edges that go round, each with its label.
  std::vector<std::pair<Parser::Edge, size_t>> sent_;
};

}  // namespace heddle::runtime::jit
