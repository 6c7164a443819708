#include <cstdio>
#include <dimcheck/runtime.h>

int main() {
  std::printf("enabled: %d, findings: %zu\n", DIMCHECK_ENABLED, dimcheck::checkNow().size());
}
