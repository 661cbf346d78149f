# Compiles C++ for the pair models that physics/CMakeLists.txt lists.

# Adds an object library <prefix>_<model> of the sources for each model, and lists their names in <result>. In the
# sources, POLAR_PAIR_MODEL is the model's name and POLAR_PAIR_MODEL_HEADER its header.
function(polar_add_for_each_pair_model result prefix)
    set(targets "")
    foreach(model IN LISTS POLAR_PAIR_MODELS)
        add_library(${prefix}_${model} OBJECT ${ARGN})
        target_compile_definitions(${prefix}_${model} PRIVATE
            POLAR_PAIR_MODEL=${model} "POLAR_PAIR_MODEL_HEADER=\"physics/models/${model}.h\"")
        if(targets) # clang-tidy takes each file once
            set_target_properties(${prefix}_${model} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        endif()
        list(APPEND targets ${prefix}_${model})
    endforeach()
    set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Defines POLAR_PAIR_MODELS in one source as PAIR_MODEL_ROW(<model>) for each model.
function(polar_list_pair_models_in source)
    list(TRANSFORM POLAR_PAIR_MODELS REPLACE "(.+)" "PAIR_MODEL_ROW(\\1)" OUTPUT_VARIABLE rows)
    list(JOIN rows "" rows)
    set_source_files_properties(${source} PROPERTIES
        COMPILE_DEFINITIONS "POLAR_PAIR_MODELS=${rows}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
