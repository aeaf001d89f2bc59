; Where two patterns match, the later one wins.

(identifier) @variable

((identifier) @constant
  (#match? @constant "^[A-Z][A-Z0-9_]*$"))

(field_identifier) @property
(statement_identifier) @label
(type_identifier) @type

[(primitive_type) (sized_type_specifier) (resource_type) "port"] @type.builtin
[(type_qualifier) (storage_class_specifier)] @keyword.modifier
[(null) (true) (false)] @constant.builtin

(number_literal) @number
(char_literal) @character
[(string_literal) (system_lib_string)] @string
(escape_sequence) @string.escape
(comment) @comment

(call_expression function: (identifier) @function.call)
(call_expression function: (field_expression field: (field_identifier) @function.call))
(function_declarator declarator: (identifier) @function)
(interface_event name: (field_identifier) @function)
(preproc_function_def name: (identifier) @function.macro)
(attribute name: (identifier) @attribute)

["struct" "union" "enum" "interface" "typedef" "extends"] @keyword.type
["if" "else" "switch" "select" "case" "default" "when"] @keyword.conditional
["for" "while" "do" "break" "continue"] @keyword.repeat
["par" "on" "master" "slave" "transaction" "service" "unsafe" "client" "goto" "asm"] @keyword
"return" @keyword.return
"sizeof" @keyword.operator

["#include" "#define" "#if" "#ifdef" "#ifndef" "#elif" "#else" "#endif" (preproc_directive)] @keyword.directive

[
  "<:" ":>" "@" "=>" "->" "?"
  "=" "+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "<<=" ">>=" "++" "--"
  "+" "-" "*" "/" "%" "&" "|" "^" "~" "<<" ">>" "!" "&&" "||" "==" "!=" "<" "<=" ">" ">="
] @operator

["(" ")" "[" "]" "{" "}" "[[" "]]"] @punctuation.bracket
[";" "," "." ":"] @punctuation.delimiter
