#pragma once

// Runs tests through JUnit's own launchers, which come from the user's class path. Each takes `Class` or
// `Class#method`, and is a `Program::driver`.

#include <string>
#include <vector>

namespace heddle::runtime {

class Thread;

/// Throws the first failure as it is. If there is none, ends the program, whatever threads are left.
void run_junit(Thread& thread, const std::string& test);

/// The class's test methods, or the class alone if only JUnit can tell what they are. Runs none of its code.
std::vector<std::string> list_junit_tests(Thread& thread, const std::string& test);

}  // namespace heddle::runtime
