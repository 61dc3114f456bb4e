#include "src/heddle_main.hpp"

#include <cstdlib>

#include "src/errors.hpp"
#include "src/subcommands.hpp"

int heddle_main(int argc, char** argv) {
  try {
    return heddle::cli::dispatch({argv + 1, argv + argc});
  } catch (const heddle::cli::JavaError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::exception& error) {
    heddle::cli::print_error(error);
  }
  return EXIT_FAILURE;
}
