# Writes OUTPUT, a C++ file in which FUNCTION returns a map from the names of FILES to their text. A name is the path
# that an #include would give: from a platform's src/, or else from ROOT.

set(entries "")
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name "${ROOT}" "${path}")
    string(REGEX REPLACE "^platforms/[a-z]+/src/" "" name "${name}")
    file(READ "${path}" text)
    string(APPEND entries "{\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <map>
#include <string>
namespace OpenMMPolar {
const std::map<std::string, std::string>& ${FUNCTION}() {
    static const std::map<std::string, std::string> files = {\n${entries}};
    return files;
}
}
")
