#include "runtime/source/Tokens.h"
#include <algorithm>
#include <cctype>

namespace OpenMMPolar {

std::vector<Token> tokenize(std::string_view program) {
    const auto isLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const auto after = [&](std::string_view closing, size_t from) {
        return std::min(program.find(closing, from), program.size()) + closing.size();
    };
    std::vector<Token> tokens;
    for (size_t at = 0, end = 0; at < program.size(); at = end) {
        end = at + 1;
        if (program.substr(at, 2) == "//") {
            end = after("\n", at);
        } else if (program.substr(at, 2) == "/*") {
            end = after("*/", at + 2);
        } else if (std::isspace(static_cast<unsigned char>(program[at])) == 0 && program[at] != '\\') {
            while (isLetter(program[at]) && end < program.size() && isLetter(program[end]))
                end++;
            tokens.push_back({program.substr(at, end - at), end});
        }
    }
    return tokens;
}

} // namespace OpenMMPolar
