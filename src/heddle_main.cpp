#include "src/heddle_main.hpp"

#include <cstdlib>

#include "src/errors.hpp"
#include "src/run.hpp"

int heddle_main(int argc, char** argv) {
  try {
    std::vector<std::string> arguments(argv + 1, argv + argc);
    if (!arguments.empty() && arguments.front() == "run") arguments.erase(arguments.begin());
    return heddle::cli::run_command(arguments);
  } catch (const heddle::cli::JavaError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::exception& error) {
    heddle::cli::print_error(error);
  }
  return EXIT_FAILURE;
}
