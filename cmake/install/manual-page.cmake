# Writes OUTPUT, the manual page of TOOL, from its --help. PAGE is where the docs say more.
execute_process(COMMAND "${TOOL}" --help OUTPUT_VARIABLE help OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "\n" "\n\\&" help "${help}")
cmake_path(GET TOOL FILENAME name)
string(TOUPPER "${name}" title)
file(WRITE "${OUTPUT}" ".TH ${title} 1 \"\" \"crocBLAS ${VERSION}\"
.SH NAME
${name} \\- ${SUMMARY}
.SH DESCRIPTION
.nf
${help}
.fi
.SH SEE ALSO
.I ${PAGE}
in the folder where crocBLAS is installed.
")
