# Generates the lexer and parser from grammar/Rsmap.g4, as the library rsmap_grammar.
find_program(ANTLR_TOOL antlr4 REQUIRED)
find_library(ANTLR_LIBRARY antlr4-runtime REQUIRED)
find_path(ANTLR_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/RsmapLexer.cpp ${generated}/RsmapLexer.h ${generated}/RsmapParser.cpp ${generated}/RsmapParser.h
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -no-listener -Werror -package rsmap_grammar -o ${generated} Rsmap.g4
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
  DEPENDS ${PROJECT_SOURCE_DIR}/grammar/Rsmap.g4)

add_library(rsmap_grammar STATIC ${generated}/RsmapLexer.cpp ${generated}/RsmapParser.cpp)
target_include_directories(rsmap_grammar SYSTEM PUBLIC ${generated} ${ANTLR_INCLUDE})
# ANTLR 4.7 writes u8"" literals where it wants char.
target_compile_options(rsmap_grammar PRIVATE -fno-char8_t -w -O1 -fvisibility=hidden)
target_link_libraries(rsmap_grammar PUBLIC ${ANTLR_LIBRARY})
