// The cubins that the build makes from scanned.cu: "sm_90", "sm_90-G" and so on.
#ifndef DIMCHECK_TEST_UNIT_CUBINS_H
#define DIMCHECK_TEST_UNIT_CUBINS_H

#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace dimcheck::test {

inline std::vector<std::string> cubinNames() {
  std::istringstream names(CUBIN_NAMES);
  return {std::istream_iterator<std::string>(names), {}};
}

inline std::string cubinPath(const std::string &name) { return CUBIN_DIR "/" + name + ".cubin"; }

inline std::string readCubin(const std::string &name) {
  std::ifstream file(cubinPath(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace dimcheck::test

#endif
