#pragma once

#include <functional>

#include "src/workbench/class_finder.hpp"

namespace heddle::cli {

/// `read` gives the class file or throws, so that one that cannot be read need not stop the rest.
using VisitClass = std::function<void(const std::string& origin, const std::function<std::string()>& read)>;

/// Visits each class of a class file, a jar or jmod, a folder, a class's name or the name of a module of the JDK.
/// Throws if `input` is none of them.
void for_each_class(const std::string& input, ClassFinder& finder, const VisitClass& visit);

}  // namespace heddle::cli
