(class_interface . (identifier) @name category: (_)) @extension
(class_implementation . (identifier) @name category: (_)) @extension
(class_interface "@interface" . (identifier) @name superclass: (_)) @definition.class @declaration
(class_interface "@interface" . (identifier) @name) @extension
(class_implementation "@implementation" . (identifier) @name) @definition.class
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface

; A method goes by the first word of its selector. XCTest runs those that start with `test`.
(method_definition (method_type) . (identifier) @name (compound_statement) @body (#match? @name "^test[A-Z_0-9]")) @definition.method @test
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(method_declaration (method_type) . (identifier) @name) @definition.method @declaration
(property_declaration (struct_declaration (struct_declarator [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
  (function_declarator declarator: (parenthesized_declarator (block_pointer_declarator declarator: (identifier) @name)))]))) @definition.field

(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))]) @definition.function
(declaration declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))]) @definition.function @declaration
(translation_unit (declaration declarator: (init_declarator declarator: [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)])) @definition.variable)
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (identifier) @name) @definition.variant
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(type_definition declarator: [
  (type_identifier) @name
  (function_declarator declarator: (parenthesized_declarator (block_pointer_declarator declarator: (type_identifier) @name)))]) @definition.type
(preproc_function_def name: (identifier) @name) @definition.macro

(preproc_include path: (string_literal) @import)
(method_parameter (identifier) @local)
(class_interface superclass: (identifier) @extends)
(class_interface (parameterized_arguments (type_name (type_identifier) @implements)))
(protocol_reference_list (identifier) @extends)
(type_identifier) @reference

(call_expression function: (identifier) @call.function)
(message_expression receiver: (identifier) @_self . method: (identifier) @call.this (#eq? @_self "self"))
(message_expression receiver: (identifier) @receiver . method: (identifier) @call.member (#match? @receiver "^[A-Z]"))
(message_expression receiver: (_) . method: (identifier) @call.member)
(selector_expression . (identifier) @reference.member)
