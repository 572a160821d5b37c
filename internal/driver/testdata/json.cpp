// A C++ source whose build time is mostly templates.
#include <iostream>
#include <nlohmann/json.hpp>

int main(int argc, char **argv) {
  nlohmann::json table;
  for (int i = 0; i < 20000; i++)
    table["key " + std::to_string(i)] = {i, i / 7.0, "some text to quote and to parse"};
  size_t size = 0;
  for (int round = argc > 1 ? std::stoi(argv[1]) : 1; round > 0; round--)
    size += nlohmann::json::parse(table.dump(2)).dump().size();
  std::cout << size << '\n';
}
