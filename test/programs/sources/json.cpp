// Parses, edits and prints JSON, with some errors on the way.
#include <iostream>
#include <nlohmann/json.hpp>

using nlohmann::json;

int main() {
  const char *texts[] = {R"({"a": [1, -2, 3.5e10, null], "b": {"c": "\u00e9\n", "d": true}})", R"({"a": []})",
                         R"({"a": [1,)", R"([18446744073709551615, 1e999])", "\"\xff\""};
  for (const char *text : texts) {
    try {
      json value = json::parse(text);
      std::cout << value.dump(1) << '\n' << json::from_cbor(json::to_cbor(value)) << '\n';
      value["a"].push_back(value.size());
      std::cout << value.flatten() << '\n' << value.at("b").at("d").get<bool>() << '\n';
    } catch (const json::exception &error) {
      std::cout << error.what() << '\n';
    }
  }
}
