#include "runtime/KernelSource.h"
#include <set>
#include <sstream>

namespace OpenMMPolar {

namespace {

void appendFile(const std::string& file, std::set<std::string>& included, std::string& text) {
    if (!included.insert(file).second)
        return;
    const std::string directive = "#include \"";
    std::istringstream lines(commonKernelFiles().at(file));
    for (std::string line; std::getline(lines, line);) {
        if (line.compare(0, directive.size(), directive) == 0)
            appendFile(line.substr(directive.size(), line.rfind('"') - directive.size()), included, text);
        else
            text += line + '\n';
    }
}

} // namespace

std::string assembleProgram(const std::string& file, const std::string& dialect, const Defines& defines) {
    std::set<std::string> included;
    std::string body = dialect;
    appendFile(file, included, body);
    std::ostringstream program;
    for (const auto& [name, value] : defines)
        if (body.find(name) != std::string::npos)
            program << "#define " << name << ' ' << value << '\n';
    program << body;
    return program.str();
}

} // namespace OpenMMPolar
