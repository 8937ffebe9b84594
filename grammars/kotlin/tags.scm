(class_declaration "interface" name: (identifier) @name (class_body)? @body) @definition.interface
(class_declaration name: (identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration name: (identifier) @name (class_body)? @body) @definition.class
(object_declaration name: (identifier) @name (class_body)? @body) @definition.class
(function_declaration name: (identifier) @name (function_body)? @body) @definition.function
(class_body (property_declaration (variable_declaration (identifier) @name)) @definition.field)
(source_file (property_declaration (variable_declaration (identifier) @name)) @definition.variable)
(enum_entry . (identifier) @name) @definition.variant
(type_alias type: (identifier) @name) @definition.type

(annotation
  [(user_type (identifier) @attribute .) (constructor_invocation (user_type (identifier) @attribute .))]
  (#any-of? @attribute "Test" "ParameterizedTest" "RepeatedTest" "TestFactory")) @test
(annotation [(user_type (identifier) @attribute .) (constructor_invocation (user_type (identifier) @attribute .))])

(parameter . (identifier) @local)
(delegation_specifier [(user_type (identifier) @extends) (constructor_invocation (user_type (identifier) @extends))])
(call_expression . (identifier) @call.any)
(call_expression . (navigation_expression (this_expression) (identifier) @call .))
(call_expression . (navigation_expression . (identifier) @receiver (identifier) @call.member .))
(call_expression . (navigation_expression (identifier) @call.member .))
(user_type (identifier) @reference)
