#pragma once

#include "runtime/classfile/edit/load.hpp"
#include "runtime/classfile/edit/save.hpp"

namespace heddle::classfile {

/// An index that finds the JDK's classes.
ClassIndex jdk_index();
/// The content of a file beside this one.
std::string sample(const std::string& name);

std::vector<uint8_t> assemble(std::string_view text, const SaveOptions& options = {});
std::string disassemble(Bytes bytes, const LoadOptions& options = {});

/// Puts a well-formed class, verifiable or not, through every view. Throws unless exact text gives back its bytes.
void exercise_round_trips(Bytes bytes);
/// Puts any text through the assembler, and returns whether it was accepted. Throws only if a promise is broken.
bool exercise_text(std::string_view text);

}  // namespace heddle::classfile
