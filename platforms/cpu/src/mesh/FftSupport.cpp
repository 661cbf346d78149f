// What DUCC's transforms need beside their headers. It has static initializers, which run on every processor, so the
// build compiles it without the instruction set's flags.
#include <ducc0/infra/string_utils.cc>
#include <ducc0/infra/threading.cc>
