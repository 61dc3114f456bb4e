#include "src/heddle_main.hpp"

int main(int argc, char** argv) { return heddle_main(argc, argv); }
