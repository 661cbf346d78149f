# Writes OUTPUT, a C++ file in which FUNCTION returns a map from the names of FILES to their text.

set(entries "")
foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME)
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
