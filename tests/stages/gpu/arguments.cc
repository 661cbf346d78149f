// A kernel with parameters of each kind, some of them behind a macro.
#define VALUE_ARGS int first, int second, real factor

KERNEL void combine(VALUE_ARGS, GLOBAL const real* RESTRICT input, GLOBAL real* RESTRICT output) {
    if (GLOBAL_ID == 0) {
        output[0] = first + factor * input[0];
        output[1] = second;
    }
}
