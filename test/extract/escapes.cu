// RUN: %outcomes %s

// A default is no constant once code out of sight has its address, as a parser of options does.

#include "Inputs/clear.cuh"
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Option {
  const char *name;
  int *value;
};
void parseAll(const Option *table, char **arguments);
void parseOne(Option option, char **arguments);
void print(const int *value);

void constantTable(float *x, char **arguments) {
  int n = 1024;
  const Option table[] = {{"n", &n}, {}};
  parseAll(table, arguments);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided opaque-call
}

void byValue(float *x, float *y, char **arguments) {
  int n = 1024;
  parseOne({"n", &n}, arguments);
  clear<<<n / 256, 256>>>(x, n);         // grid-coverage: undecided opaque-call
  clear<<<(n + 255) / 256, 256>>>(y, n); // grid-coverage: clean
}

void inContainer(float *x, char **arguments) {
  int n = 1024;
  std::vector<Option> options;
  options.push_back({"n", &n});
  for (Option &each : options)
    *each.value = atoi(arguments[1]);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided opaque-call
}

void assignedToEntry(float *x, char **arguments) {
  int n = 1024;
  std::map<std::string, int *> options;
  options["n"] = &n;
  *options[arguments[1]] = atoi(arguments[2]);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided opaque-call
}

struct Parser {
  virtual void parse(const char *text) = 0;
};
struct NumberParser : Parser {
  explicit NumberParser(int &value) : value(value) {}
  void parse(const char *text) override { value = atoi(text); }
  int &value;
};
void behindHandle(float *x, char **arguments) {
  int n = 1024;
  std::map<int, std::shared_ptr<Parser>> parsers = {
      {'n', std::shared_ptr<Parser>(new NumberParser(n))}};
  parsers[arguments[1][0]]->parse(arguments[2]);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided opaque-call
}

void onlyRead(float *x) {
  int n = 1000;
  print(&n);
  clear<<<3, 256>>>(x, n); // grid-coverage: finding
}

void alreadyFree(float *x, int n, char **arguments) {
  parseOne({"n", &n}, arguments);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}
