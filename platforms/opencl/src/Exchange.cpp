#include "Exchange.h"
#include "runtime/source/Tokens.h"
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace OpenMMPolar {

std::string passExchange(const std::string& program) {
    const std::vector<Token> tokens = tokenize(program);
    const auto next = [&](std::string_view mark, size_t from) {
        while (tokens.at(from).text != mark)
            from++;
        return from;
    };
    const auto argumentAfter = [&](size_t parenthesis, const std::string& argument) {
        return tokens.at(parenthesis + 1).text == ")" ? argument : argument + ", ";
    };

    // A macro may call a function that is defined further on, so the calls need a pass of their own.
    std::map<size_t, std::string> insertions; // by the token that they follow
    std::set<std::string_view> functions;
    for (size_t i = 1; i < tokens.size(); i++) {
        if (tokens[i - 1].text == "define" || tokens[i - 1].text == "undef")
            continue;
        if (tokens[i].text == "KERNEL") {
            insertions[next("{", i)] = " LOCAL int exchange[WARP_SIZE];";
        } else if (tokens[i].text == "FUNCTION") {
            const size_t parenthesis = next("(", i);
            functions.insert(tokens[parenthesis - 1].text);
            insertions[parenthesis] = argumentAfter(parenthesis, "LOCAL_ARG int* exchange");
        }
    }
    for (size_t i = 1; i < tokens.size(); i++)
        if (tokens[i].text == "(" && functions.count(tokens[i - 1].text) != 0)
            insertions.emplace(i, argumentAfter(i, "exchange"));

    std::string result;
    size_t copied = 0;
    for (const auto& [token, text] : insertions) {
        result.append(program, copied, tokens[token].end - copied).append(text);
        copied = tokens[token].end;
    }
    return result.append(program, copied);
}

} // namespace OpenMMPolar
