#ifndef OPENMMPOLAR_COMMON_TOKENS_H_
#define OPENMMPOLAR_COMMON_TOKENS_H_

#include <string_view>
#include <vector>

namespace OpenMMPolar {

/** A word or a single mark of kernel source. */
struct Token {
    std::string_view text;
    size_t end;
};

/** Leaves out spaces and comments. */
std::vector<Token> tokenize(std::string_view program);

} // namespace OpenMMPolar

#endif
