(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration name: (type_identifier) @name) @definition.type
(enum_entry name: (simple_identifier) @name @definition.variant)

; XCTest runs the methods whose names start with `test`, and Swift Testing those with `@Test`.
(function_declaration "func" . name: _ @name (#match? @name "^test[A-Z_0-9]")) @definition.function @test
(function_declaration "func" . name: _ @name) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.function
(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method
(attribute (user_type (type_identifier) @attribute @test (#eq? @attribute "Test")))
(attribute (user_type (type_identifier) @attribute))

(property_declaration name: (pattern (simple_identifier) @name) (computed_property) @body) @definition.property
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.property
(class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition.field)
(enum_class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition.field)
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @definition.variable)

(parameter name: (simple_identifier) @local)
(lambda_parameter name: (simple_identifier) @local)
(type_parameter . (type_identifier) @local.type)
(inheritance_specifier (user_type . (type_identifier) @extends))
(constructor_expression (user_type . (type_identifier) @call.type))
(user_type . (type_identifier) @reference)

; To the grammar a subscript is a call too. Its name stays a mention.
(call_expression . (simple_identifier) @ignored (call_suffix (value_arguments "[")))
(call_expression . (navigation_expression suffix: (navigation_suffix (simple_identifier) @ignored)) (call_suffix (value_arguments "[")))
(call_expression . (simple_identifier) @call.any)
(call_expression . (navigation_expression
  target: (self_expression)
  suffix: (navigation_suffix (simple_identifier) @call.this)))
(call_expression . (navigation_expression
  target: (simple_identifier) @receiver
  suffix: (navigation_suffix (simple_identifier) @call.member))
  (#match? @receiver "^[A-Z]"))
(call_expression . (navigation_expression suffix: (navigation_suffix (simple_identifier) @call.member)))
(call_expression . (prefix_expression operation: "." target: (simple_identifier) @call.member))

; The grammar reads `!f()` and `a + f()` as calls of the whole expression.
(call_expression . (prefix_expression target: (simple_identifier) @call.any))
(call_expression . (_ rhs: (simple_identifier) @call.any))
(call_expression . (_ rhs: (_ suffix: (navigation_suffix (simple_identifier) @call.member))))
