(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class @singleton
(package_object name: (_) @name) @definition.class @singleton
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(simple_enum_case name: (_) @name) @definition.variant
(full_enum_case name: (_) @name) @definition.variant
(type_definition name: (_) @name) @definition.type
(given_definition name: (_) @name) @definition.constant
(function_definition name: (_) @name (#eq? @name "this")) @definition.constructor
(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function

(template_body (val_definition pattern: (identifier) @name) @definition.field)
(template_body (var_definition pattern: (identifier) @name) @definition.field)
(val_declaration name: (identifier) @name) @definition.field
(compilation_unit (val_definition pattern: (identifier) @name) @definition.constant)
(compilation_unit (var_definition pattern: (identifier) @name) @definition.variable)

(parameter name: (identifier) @local)
(class_parameter name: (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(binding name: (identifier) @local)
(block (val_definition pattern: (identifier) @local))
(indented_block (val_definition pattern: (identifier) @local))
(type_parameters name: (identifier) @local.type)

(annotation name: (type_identifier) @attribute @test (#eq? @attribute "Test"))
(annotation name: (type_identifier) @attribute)
(extends_clause (type_identifier) @extends)
(extends_clause (generic_type type: (type_identifier) @extends))
(instance_expression (type_identifier) @call.type)
(instance_expression (generic_type type: (type_identifier) @call.type))
(stable_type_identifier (type_identifier) @reference.member)
(type_identifier) @reference

; The tests of ScalaTest, MUnit and uTest are blocks.
(call_expression
  function: (call_expression function: (identifier) @_runner)
  arguments: (_) @test.block
  (#any-of? @_runner "test" "it" "describe" "property"))
(infix_expression operator: (identifier) @_word right: (block) @test.block (#any-of? @_word "in" "should"))

(call_expression function: (identifier) @call.any)
(generic_function function: (identifier) @call.any)
; A method needs no parentheses, so any selection may be a call.
(field_expression value: (identifier) @_this field: (identifier) @call.this (#eq? @_this "this"))
(field_expression value: (identifier) @receiver field: (identifier) @call.member (#match? @receiver "^[A-Z]"))
(field_expression field: (identifier) @call.member)
(infix_expression operator: (identifier) @call.member)
