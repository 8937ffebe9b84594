; GoogleTest's macros read as functions without a type.
(function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @name)
  (#any-of? @name "TEST" "TEST_F" "TEST_P" "TYPED_TEST")) @definition.function @test
(function_definition
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name)
    (_ (function_declarator declarator: [(identifier) (field_identifier) (operator_name)] @name))
    (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (_) @name))
    (_ (function_declarator declarator: (qualified_identifier scope: (_) @owner name: (_) @name)))
  ]) @definition.function
(field_declaration
  declarator: [(function_declarator declarator: (field_identifier) @name) (_ (function_declarator declarator: (field_identifier) @name))]) @definition.method @declaration
(declaration
  type: (_)
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))
  ]) @definition.function @declaration
(field_declaration declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name)]) @definition.field
(class_specifier name: (type_identifier) @name body: (_)) @definition.class
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (identifier) @name) @definition.variant
(namespace_definition name: (_) @name) @definition.module
(type_definition type: (struct_specifier !name body: (_) @body) declarator: (type_identifier) @name) @definition.struct
(type_definition declarator: (type_identifier) @name) @definition.type
(alias_declaration name: (type_identifier) @name) @definition.type
(preproc_function_def name: (identifier) @name value: (_)? @body) @definition.macro
(preproc_def name: (identifier) @name value: (_)) @definition.constant

(preproc_include path: (string_literal) @import)
(parameter_declaration declarator: [(identifier) @local (_ (identifier) @local)])
(base_class_clause (type_identifier) @extends)
(call_expression function: [(identifier) @call.any (template_function name: (identifier) @call.any)])
(call_expression function: (field_expression argument: (this) field: (field_identifier) @call))
(call_expression function: (field_expression field: (field_identifier) @call.member))
(call_expression function: (qualified_identifier scope: (_) @receiver name: (identifier) @call.member))
(_ type: (type_identifier) @reference)
(template_type name: (type_identifier) @reference)
(struct_specifier name: (type_identifier) @reference !body)
(union_specifier name: (type_identifier) @reference !body)
(enum_specifier name: (type_identifier) @reference !body)
