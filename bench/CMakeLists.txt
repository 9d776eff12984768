add_executable(against_htsim against_htsim.cpp)
target_link_libraries(against_htsim PRIVATE weft_sim nlohmann_json::nlohmann_json)
target_compile_definitions(against_htsim PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>")
add_dependencies(against_htsim weft)
