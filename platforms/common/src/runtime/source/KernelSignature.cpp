#include "runtime/source/KernelSignature.h"
#include "openmm/OpenMMException.h"
#include "runtime/source/Tokens.h"
#include <algorithm>
#include <set>

namespace OpenMMPolar {

namespace {

using Tokens = std::vector<std::string>;

/** What the program defines this word as, if it stands for parameters or a kernel's name. Otherwise it is empty. */
std::string_view definitionOf(const std::string& word, std::string_view program) {
    static const std::set<std::string> Suffixes = {"_ARG", "_ARGS", "_KERNEL"};
    const size_t suffix = word.rfind('_');
    if (suffix == std::string::npos || Suffixes.count(word.substr(suffix)) == 0)
        return {};
    const std::string directive = "#define " + word + ' ';
    const size_t start = program.find(directive);
    if (start == std::string::npos)
        return {};
    size_t end = program.find('\n', start);
    while (program[end - 1] == '\\')
        end = program.find('\n', end + 1);
    return program.substr(start, end - start).substr(directive.size());
}

void expand(std::string_view text, std::string_view program, Tokens& result) {
    for (const Token& token : tokenize(text)) {
        std::string word(token.text);
        if (const std::string_view definition = definitionOf(word, program); !definition.empty())
            expand(definition, program, result);
        else
            result.push_back(std::move(word));
    }
}

std::string describe(std::string_view type, bool isArray, std::string_view name) {
    return "'" + std::string(type) + (isArray ? "* " : " ") + std::string(name) + "'";
}

[[noreturn]] void fail(const std::string& kernel, const std::string& problem) {
    throw OpenMM::OpenMMException("openmm-polar: kernel " + kernel + " " + problem +
                                  ". This is a fault of the plugin.");
}

} // namespace

KernelSignature::KernelSignature(const std::string& program, std::string kernel) : kernel(std::move(kernel)) {
    const std::string start = "KERNEL void";
    for (size_t at = program.find(start); at != std::string::npos; at = program.find(start, at + 1)) {
        Tokens heading;
        expand(std::string_view(program).substr(at, program.find('{', at) - at), program, heading);
        const auto list = std::find(heading.rbegin(), heading.rend(), "(");
        if (list != heading.rend() && *(list + 1) == this->kernel) {
            read({list.base(), heading.end()});
            return;
        }
    }
    fail(this->kernel, "is not in its program");
}

void KernelSignature::read(const Tokens& tokens) {
    static const std::set<std::string> Qualifiers = {"GLOBAL", "RESTRICT", "const"};
    Parameter next;
    for (const std::string& token : tokens) {
        if (token == "*") {
            next.isArray = true;
        } else if (token == "," || token == ")") {
            if (!next.name.empty())
                parameters.push_back(next);
            next = {};
        } else if (Qualifiers.count(token) == 0) {
            next.type += (next.type.empty() ? "" : " ") + next.name;
            next.name = token;
        }
    }
}

void KernelSignature::check(const KernelArgs& args) const {
    for (size_t i = 0; i < std::min(args.size(), parameters.size()); i++) {
        const KernelArg& arg = args[i];
        const Parameter& parameter = parameters[i];
        const bool isArray = arg.array != nullptr;
        if (arg.name != parameter.name || arg.type != parameter.type || isArray != parameter.isArray)
            fail(kernel, "takes " + describe(parameter.type, parameter.isArray, parameter.name) + " as argument " +
                             std::to_string(i + 1) + ", but was given " + describe(arg.type, isArray, arg.name));
    }
    if (args.size() != parameters.size())
        fail(kernel,
             "takes " + std::to_string(parameters.size()) + " arguments, but was given " + std::to_string(args.size()));
}

} // namespace OpenMMPolar
