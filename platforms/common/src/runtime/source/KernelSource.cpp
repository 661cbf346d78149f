#include "runtime/source/KernelSource.h"
#include <set>
#include <sstream>

namespace OpenMMPolar {

namespace {

struct Assembler {
    void append(const std::string& file) {
        if (!included.insert(file).second)
            return;
        const std::string directive = "#include ";
        std::istringstream lines((ownFiles.count(file) != 0 ? ownFiles : commonKernelFiles()).at(file));
        for (std::string line; std::getline(lines, line);) {
            if (line.compare(0, directive.size(), directive) != 0) {
                text += line + '\n';
                continue;
            }
            const std::string target = line.substr(directive.size());
            append(target[0] == '"' ? target.substr(1, target.rfind('"') - 1) : defines.at(target));
        }
    }

    const Defines& defines;
    const KernelFiles& ownFiles;
    std::string text;
    std::set<std::string> included{};
};

} // namespace

std::string assembleProgram(const std::string& file, const std::string& dialect, const Defines& defines,
                            const KernelFiles& ownFiles) {
    Assembler assembler = {defines, ownFiles, dialect};
    assembler.append(file);
    const std::string& body = assembler.text;
    std::ostringstream program;
    for (const auto& [name, value] : defines)
        if (body.find(name) != std::string::npos)
            program << "#define " << name << ' ' << value << '\n';
    program << body;
    return program.str();
}

} // namespace OpenMMPolar
