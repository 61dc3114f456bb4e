#pragma once

#include <string>

#include "runtime/classfile/text/printer.hpp"

namespace heddle::classfile {

/// The control flow of a method that has a body, as a Graphviz digraph of its basic blocks. Edges to handlers are
/// dashed. Throws `AssemblyError` for an unknown label.
std::string print_graph(const ClassDef& definition, size_t method, const Commentary& commentary = {});

}  // namespace heddle::classfile
