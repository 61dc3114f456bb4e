// Loads a class, makes each method print its name when it is called, and saves the result.
// Usage: trace_calls IN.class OUT.class

#include <fstream>
#include <iostream>

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/load.hpp"
#include "runtime/classfile/edit/save.hpp"

using namespace heddle::classfile;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: trace_calls IN.class OUT.class");
  std::ifstream in(argv[1], std::ios::binary);
  if (!in) throw std::runtime_error(std::string("cannot read ") + argv[1]);
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  ClassDef type = load_class(as_bytes(bytes));

  for (MemberDef& method : type.methods) {
    if (!method.body) continue;
    const std::vector<Statement> trace = {
        Op{.opcode = Opcode::Getstatic,
           .constant = Constant::of_member("java/lang/System", "out", "Ljava/io/PrintStream;")},
        Op{.opcode = Opcode::Ldc, .constant = Constant::of_string("> " + method.name)},
        Op{.opcode = Opcode::Invokevirtual,
           .constant = Constant::of_member("java/io/PrintStream", "println", "(Ljava/lang/String;)V")},
    };
    method.body->statements.insert(method.body->statements.begin(), trace.begin(), trace.end());
  }

  // Given a function that finds other class files, the index also has their uses verified.
  ClassIndex index;
  const std::vector<uint8_t> saved = save_class(type, index);
  if (!(std::ofstream(argv[2], std::ios::binary) << as_text(saved) << std::flush)) {
    throw std::runtime_error(std::string("cannot write ") + argv[2]);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
